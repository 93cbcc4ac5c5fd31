declare module '*/bundle-options.mjs' {
  export const bundleOptions: import('esbuild').BuildOptions;
}
