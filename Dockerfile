FROM node:22-bookworm AS build
WORKDIR /sayso
COPY . .
# Installing also builds. The full image has the compiler that the SQLite driver may need.
RUN npm ci --no-audit --no-fund
# Build tools that are also optional peers of a dependency go only when both kinds are omitted.
RUN npm prune --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund && rm -rf .next/cache

FROM node:22-bookworm-slim
WORKDIR /sayso
COPY --from=build /sayso/package.json /sayso/next.config.js /sayso/LICENSE ./
COPY --from=build /sayso/node_modules node_modules
COPY --from=build /sayso/public public
COPY --from=build /sayso/.next .next
COPY --from=build /sayso/dist dist
RUN chmod +x dist/sayso.cjs && ln -s /sayso/dist/sayso.cjs /usr/local/bin/sayso && install -d -m 700 -o node /data
USER node
ENV SAYSO_HOST=0.0.0.0 SAYSO_DATA_DIR=/data
VOLUME /data
EXPOSE 4100
HEALTHCHECK CMD ["node", "-e", "process.exitCode = 1; fetch(`http://127.0.0.1:${process.env.PORT || 4100}/api/health`).then((r) => process.exit(r.ok ? 0 : 1))"]
CMD ["sayso", "serve"]
