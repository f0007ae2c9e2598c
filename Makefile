# Installs the Debian packages that are missing and calls CMake. build/ is the optimized tree.
#
#   make              build/bin/tickvm and build/bin/tickproc
#   make demo         profiles samples/demo.js and shows where its time went
#   make test         builds everything and runs the tests
#   make everything   also builds the tests, the samples and the benchmarks' programs
#   make lint         runs clang-format, clang-tidy, ESLint and the TypeScript checker
#
# CMAKE_FLAGS is passed to CMake, and JOBS limits the parallel jobs.

JOBS ?= $(shell nproc)
CONFIGURE = cmake -S . -B build -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=ON \
            -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 $(CMAKE_FLAGS)
BUILD = cmake --build build --parallel $(JOBS)

.PHONY: commands everything demo test lint clean
.NOTPARALLEL:

commands:
	@scripts/install_packages build
	$(CONFIGURE) -DTICKVM_TESTS=OFF
	$(BUILD)

everything:
	@scripts/install_packages build test
	$(CONFIGURE) -DTICKVM_TESTS=ON
	$(BUILD)

demo: commands
	build/bin/tickvm --prof --logfile=build/demo.log samples/demo.js
	build/bin/tickproc --top-down build/demo.log
	build/bin/tickproc --output=build/demo.html build/demo.log
	@echo
	@echo "Open build/demo.html in a browser for the flame graph and the hot lines."

# One test at a time, because some of them measure shares of CPU time.
test: everything
	ctest --test-dir build --output-on-failure --no-tests=error

lint:
	@scripts/install_packages build test lint
	scripts/lint
	scripts/lint_js

clean:
	rm -rf build build-address build-fuzz build-lint build-thread
