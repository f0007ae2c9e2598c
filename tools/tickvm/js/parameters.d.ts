// What each file gets from the command: see ../library.h.
declare function binding(name: string): any;

interface ErrorConstructor {
  captureStackTrace(holder: object, above?: Function): void;
  prepareStackTrace?: (error: Error, sites: any[]) => unknown;
  stackTraceLimit: number;
}

// Node's older classes are functions, whose methods and statics are mixed in with `assign`. The
// checker cannot follow that, so what is built in this way is untyped.
interface ObjectConstructor {
  assign(target: object, ...sources: (Record<PropertyKey, any> & ThisType<any> | undefined)[]): any;
}

declare module "internal/deps/cjs-module-lexer" {
  export function parse(source: string): { exports: string[]; reexports: string[] };
}
