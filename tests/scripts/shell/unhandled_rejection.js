const late = Promise.reject(new Error("handled in time"));
queueMicrotask(() => late.catch((error) => console.log(error.message))); // expect: handled in time
Promise.reject(new RangeError("nobody listens")); // expect error: RangeError: nobody listens
setTimeout(() => console.log("too late"));
