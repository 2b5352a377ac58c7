# Built from the repository's root: docker build --file deploy/Dockerfile .
FROM python:3.11-slim-bookworm AS build

# For the dependencies that have no wheel on some processors.
# hadolint ignore=DL3008
RUN apt-get update && apt-get install --yes --no-install-recommends g++ && \
    rm -rf /var/lib/apt/lists/*
RUN python -m venv /opt/matinee
ENV PATH=/opt/matinee/bin:$PATH

WORKDIR /source
COPY constraints.txt .
# PyTorch is most of the image, and has a layer to itself. Its makers' index has a CPU build that
# is several gigabytes smaller: pass that index's address as TORCH_INDEX.
ARG TORCH_INDEX=""
# hadolint ignore=DL3013
RUN pip install --no-cache-dir --constraint constraints.txt \
    ${TORCH_INDEX:+--extra-index-url "$TORCH_INDEX"} torch
COPY . .
# Add "starter" for a first catalogue whose ratings are for non-commercial use.
ARG EXTRAS=postgres,s3
# hadolint ignore=DL3013
RUN pip install --no-cache-dir --constraint constraints.txt ".[$EXTRAS]"

FROM python:3.11-slim-bookworm

RUN useradd --uid 1000 --home-dir /data --create-home matinee
COPY --from=build /opt/matinee /opt/matinee
ENV PATH=/opt/matinee/bin:$PATH MATINEE_HOME=/data MATINEE_BIND=0.0.0.0 PORT=8000
USER 1000
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["matinee"]
CMD ["serve"]
