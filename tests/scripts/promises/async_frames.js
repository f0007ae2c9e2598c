// A stack goes on through the functions that await it, each at its `await`.
const brief = (error) => error.stack.split('\n').filter((line) => line.includes('async_frames'))
    .map((line) => line.trim().replace(/[^ (]*\.js/, 'file')).join(' | ');
async function load() { await null; throw new Error('lost'); }
async function parse() { await 0; return await Promise.all([load()]); }
async function main() { await parse(); }
async function chained() { await Promise.resolve().then(function handler() { throw new Error(); }); }
main().catch((error) => console.log(brief(error)))
    .then(chained).catch((error) => console.log(brief(error)));
// expect: at load (file:4:43) | at async parse (file:5:42) | at async main (file:6:25)
// expect: at handler (file:7:84) | at async chained (file:7:28)
