// `scripts/standalone-scripts.mjs` makes these imports.
declare module "*?script" {
  const source: string;
  export default source;
}

declare module "*?module" {
  const source: string;
  export default source;
}
