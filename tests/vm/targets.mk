.PHONY: test-vm guest-first-half guest-second-half guest-no-memory-cgroup

GUEST := build/vm
BOOT := $(BIN)/python -m tests.vm.boot
# The guest's clock counts instructions, but its Python is still several times slower.
GUEST_PYTEST := python3 -m pytest --quiet --tb=short --timeout=1800
FIRST_HALF := $(patsubst %,tests/isolation/test_%.py,compilers dialogue files)

# Such a clock keeps a guest to one of the host's cores, so two guests share the tests.
test-vm: setup $(GUEST)/disk
	$(BOOT) --keep-changes $(GUEST) 'echo The images are loaded.'
	$(MAKE) --jobs=2 --keep-going guest-first-half guest-second-half guest-no-memory-cgroup

guest-first-half:
	$(BOOT) $(GUEST) '$(GUEST_PYTEST) tests/vm/guest_cgroup_v2.py tests/scenarios/test_limits.py $(FIRST_HALF)'

guest-second-half:
	$(BOOT) $(GUEST) '$(GUEST_PYTEST) tests/isolation $(FIRST_HALF:%=--ignore=%)'

guest-no-memory-cgroup:
	$(BOOT) $(GUEST) '$(GUEST_PYTEST) tests/vm/guest_no_memory_cgroup.py' cgroup_disable=memory

$(GUEST)/disk: tests/vm/build-guest tests/vm/guest.service pyproject.toml constraints.txt | setup
	sh tests/vm/build-guest $(GUEST) $(BIN)/python
