// A service with a leak, for docs/finding-a-leak.md.
const { writeHeapSnapshot } = require("node:v8");

class Session {
  constructor(user) {
    this.user = user;
    this.history = new Array(100).fill(0);
  }
}

function createService() {
  const sessions = new Map();
  return {
    handle(request) {
      const session = new Session(request.user);
      sessions.set(request.id, session); // Nothing ever deletes it.
      return JSON.stringify({ greeting: `Hello, ${session.user}` });
    },
  };
}

globalThis.service = createService();
let served = 0;

function serve(count) {
  for (let i = 0; i < count; i++) globalThis.service.handle({ id: ++served, user: `user-${served}` });
}

serve(1000);
writeHeapSnapshot("before.heapsnapshot");
serve(10000);
writeHeapSnapshot("after.heapsnapshot");
