# `cxr-report serve` on a CPU. It is also an Inference Endpoint's custom container: see docs/service.md.
FROM python:3.11-slim

# For a GPU, build with --build-arg TORCH_INDEX=https://pypi.org/simple
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY constraints.txt /source/
RUN pip install --no-cache-dir torch --constraint /source/constraints.txt --index-url "$TORCH_INDEX"
COPY . /source
RUN pip install --no-cache-dir /source --constraint /source/constraints.txt

RUN useradd --create-home --uid 1000 service
USER service
ENV HF_HOME=/home/service/.cache/huggingface
# The first draft downloads the text encoder, so the container needs no network.
RUN cxr-report draft --sample

EXPOSE 8000
# An Inference Endpoint puts its model in /repository. Without one, the bundled model is served.
CMD ["sh", "-c", "exec cxr-report serve --host 0.0.0.0 $(test -f /repository/config.json && echo --model /repository)"]
