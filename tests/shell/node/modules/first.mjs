console.log("module runs");
