# One image for every part: `api`, `worker`, `migrate` and the other commands. Its context is the repository's root.
FROM node:20.20.2-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:20.20.2-bookworm-slim
# Temporal's native core trusts the system's authorities, and this base has none.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/bin /app/bin
COPY --from=build /app/dist /app/dist
COPY --from=build /app/policy/presets /app/policy/presets
COPY --from=build /app/policy/tenants /app/policy/tenants

# The base's own `node` user, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /home/node
ENV NODE_ENV=production HOST=0.0.0.0 PORT=8080 WORKER_PORT=8081
EXPOSE 8080 8081
ENTRYPOINT ["node", "/app/bin/makegood.js"]
CMD ["api"]
