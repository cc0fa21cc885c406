/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  devIndicators: false,
  // With this or `agentUpgrade` on, `next dev` writes a file of its own into the checkout.
  agentRules: false,
  // Types are checked on their own, so that a first start does not wait for the compiler.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  // Preloading would also load the API route, a second copy of the server that production never calls.
  experimental: { preloadEntriesOnStart: false, agentUpgrade: false },
  turbopack: { root: import.meta.dirname },
  serverExternalPackages: ["@prisma/adapter-better-sqlite3", "@prisma/adapter-pg"],
};

export default config;
