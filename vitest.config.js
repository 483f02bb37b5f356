import { defineConfig } from 'vitest/config';

// Tests import the built package by its name, as users do.
export default defineConfig({
  test: {
    include: ['tests/**/*.test.js'],
    // The timeouts only detect a hang: they are long enough for a slow or busy machine.
    testTimeout: 900_000,
    hookTimeout: 900_000,
    server: { deps: { external: [/\/dist\//, /\/build\/cladence\.js$/] } },
  },
});
