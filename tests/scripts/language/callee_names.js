const list = [1], key = "absent", object = { list };
for (const call of [() => list[0](), () => object[key](), () => object.list[0].f(), () => new object.list()]) {
  try {
    call();
  } catch (error) {
    console.log(error.message);
  }
}

// expect: list[0] is not a function
// expect: object[key] is not a function
// expect: object.list[0].f is not a function
// expect: object.list is not a constructor
