// Prints what a piece of work gives, or the kind and the code of its error.
"use strict";
exports.show = (...works) => {
  for (const work of works) {
    try {
      console.log(work());
    } catch (error) {
      console.log("throws", error.name, error.code);
    }
  }
};
