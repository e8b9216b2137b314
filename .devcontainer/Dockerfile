# The image has Go, gcc, make and git.
FROM golang:1.26-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends python3 python3-pip python3-venv \
    && rm -rf /var/lib/apt/lists/*

# Debian's login shell sets a PATH of its own.
RUN ln -s /usr/local/go/bin/go /usr/local/bin/go

# The caches are in the home folder, which is a volume, so that they outlive the container.
RUN useradd --create-home --shell /bin/bash student
ENV GOPATH=/home/student/go

# A folder that Windows shares belongs to root, and git, which Go calls as it builds, would refuse it.
RUN git config --system --add safe.directory '*'
