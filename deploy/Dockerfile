# From the root of the checkout: docker build -f deploy/Dockerfile -t speedbonbon .
FROM python:3.11-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev
COPY . /src
RUN /src/deploy/install.sh /opt/speedbonbon

FROM python:3.11-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 speedbonbon \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/speedbonbon speedbonbon \
    && install -d -o 10001 -g 10001 -m 0700 \
        /var/lib/speedbonbon /var/lib/speedbonbon-shared /var/backups/speedbonbon
COPY --from=build /opt/speedbonbon /opt/speedbonbon
COPY deploy/backup-daily.sh /usr/local/bin/backup-daily
COPY deploy/config/settings.toml /etc/speedbonbon/settings.toml

ENV PATH=/opt/speedbonbon/bin:$PATH
ENV SPEEDBONBON_CONFIG=/etc/speedbonbon/settings.toml
ENV SPEEDBONBON_ADMIN=0.0.0.0:9464
USER 10001:10001
VOLUME /var/lib/speedbonbon /var/backups/speedbonbon
EXPOSE 50051 8080 9464
HEALTHCHECK --interval=10s --timeout=5s --start-period=5m \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:9464/readyz')"]

# Process 1 ignores a signal that it has no handler for, as SIGTERM during start-up.
ENTRYPOINT ["tini", "-g", "--"]
CMD ["speedbonbon", "serve"]
