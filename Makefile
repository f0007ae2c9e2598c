# Installs the Debian packages that are missing and calls CMake. build/ is the optimized tree.
#
#   make              build/bin/tickvm and build/bin/tickproc
#   make demo         profiles samples/demo.js and shows where its time went
#   make test         builds everything and runs the tests
#   make everything   also builds the tests, the samples and the benchmarks' programs
#   make test-arm64   cross-builds into build-arm64/ and runs the tests under qemu
#   make test-armhf   the same for 32-bit ARM, which has only the profiler and tickproc
#   make lint         runs clang-format, clang-tidy, ESLint, the TypeScript checker, flake8 and mypy
#
# CMAKE_FLAGS is passed to CMake, and JOBS limits the parallel jobs.

JOBS ?= $(shell nproc)
# The VM needs 64 bits. A 32-bit machine gets the profiler and tickproc.
VM = $(if $(filter 32,$(shell getconf LONG_BIT)),OFF,ON)
CONFIGURE = cmake -S . -B build -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=ON \
            -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 $(CMAKE_FLAGS)
BUILD = cmake --build build --parallel $(JOBS)

.PHONY: commands everything demo test test-arm64 test-armhf lint clean
.NOTPARALLEL:

commands:
	@scripts/install_packages build
	$(CONFIGURE) -DTICKVM_TESTS=OFF -DTICKVM_VM=$(VM)
	$(BUILD)

everything:
	@scripts/install_packages build test
	$(CONFIGURE) -DTICKVM_TESTS=ON -DTICKVM_VM=$(VM)
	$(BUILD)

demo: VM = ON
demo: commands
	build/bin/tickvm --prof --logfile=build/demo.log samples/demo.js
	build/bin/tickproc --top-down build/demo.log
	build/bin/tickproc --output=build/demo.html build/demo.log
	@echo
	@echo "Open build/demo.html in a browser for the flame graph and the hot lines."

# One test at a time, because some of them measure shares of CPU time.
test: everything
	ctest --test-dir build --output-on-failure --no-tests=error

# Only the tests that are marked with tickvm_test_under_qemu, and what they need, at -O1.
test-armhf: VM = OFF
test-arm64 test-armhf: test-%:
	@scripts/install_packages build test $*
	@scripts/make_sysroot $*
	cmake -S . -B build-$* -G Ninja --log-level=WARNING --toolchain cmake/toolchains/$*.cmake \
	  -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=32 -DCMAKE_BUILD_TYPE=Release \
	  -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG" -DTICKVM_VM=$(VM) $(CMAKE_FLAGS)
	cmake --build build-$* --parallel $(JOBS) --target qemu_tests
	ctest --test-dir build-$* --label-regex qemu --parallel $(JOBS) --output-on-failure --no-tests=error

lint:
	@scripts/install_packages build test lint
	scripts/lint
	scripts/lint_js
	scripts/lint_python

clean:
	rm -rf build build-address build-arm64 build-armhf build-fuzz build-lint build-thread
