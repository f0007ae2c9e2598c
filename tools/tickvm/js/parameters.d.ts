// What each file gets from the command: see ../library.h.
declare function binding(name: string): any;
