console.log("commonjs runs"); Object.defineProperty(exports, "x", { value: 7 });
