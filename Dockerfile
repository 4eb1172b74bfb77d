# One image for every service: `taheet serve SERVICE`. It writes only under /tmp.
# BASE is any Debian with `python` 3.11 or later and its venv module.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
WORKDIR /src
RUN command -v ld || (apt-get update && apt-get install --yes --no-install-recommends binutils)
COPY requirements requirements
# The build tools are pinned with the rest, in dev.txt.
RUN sed -n '/^uv==/,/# via/p' requirements/dev.txt > uv.txt \
    && python -m venv /opt/build \
    && /opt/build/bin/pip install --quiet --require-hashes -r uv.txt
RUN python -m venv --without-pip /opt/taheet \
    && /opt/build/bin/uv pip install --python /opt/taheet --link-mode copy --require-hashes -r requirements/run.txt
COPY pyproject.toml README.md ./
COPY libs libs
COPY services services
COPY tools tools
RUN /opt/build/bin/uv build --wheel --python /opt/taheet --build-constraints requirements/dev.txt \
    && /opt/build/bin/uv pip install --python /opt/taheet --link-mode copy --no-deps dist/*.whl
# The hard bot's search is compiled here, so the image needs no compiler and a worker starts at full strength.
RUN /opt/taheet/bin/python -m taheet_bots.search.precompile \
    && /opt/build/bin/uv pip uninstall --python /opt/taheet numba llvmlite
# No process reads tests, C sources, type stubs or debugging symbols. Stripping can break NumPy's patched libraries.
# Bytecode is not tied to its source's time, which some builders round when they write a layer.
RUN cd /opt/taheet/lib \
    && find . -type d \( -name tests -o -name __pycache__ \) -prune -exec rm -r {} + \
    && find . -type f -regex '.*\.\(a\|c\|cpp\|h\|pxd\|pxi\|pyi\|pyx\)' -delete \
    && find . -name '*.so' -not -path '*/numpy*' -exec strip --strip-unneeded {} + \
    && /opt/taheet/bin/python -m compileall -q -j 0 --invalidation-mode unchecked-hash . \
    && /opt/taheet/bin/python -c 'from taheet_bots import hard; hard.warm_up()'

FROM ${BASE}
# Python's images ship no bytecode, and on a read-only root every process would compile the library again.
RUN python -m compileall -q -j 0 -f --invalidation-mode unchecked-hash \
    -x '/(test|tests|site-packages|idlelib|lib2to3|tkinter|turtledemo)/' \
    "$(python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')"
COPY --from=build /opt/taheet /opt/taheet
ENV PATH=/opt/taheet/bin:/usr/local/bin:/usr/bin:/bin \
    HOME=/tmp \
    PYTHONDONTWRITEBYTECODE=1 \
    PYTHONUNBUFFERED=1 \
    TAHEET_HOST="*"
# A number, so that Kubernetes can check runAsNonRoot.
USER 10001:10001
WORKDIR /tmp
EXPOSE 8080
ENTRYPOINT ["taheet"]
CMD ["--help"]
