# The emulator, in an image so that the host's own QEMU packages are left alone.
ARG BASE
FROM ${BASE}
RUN sh /usr/local/bin/install-packages qemu-system-x86
