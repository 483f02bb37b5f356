declare module '*?raw' {
  const text: string;
  export default text;
}

declare module '*.svg' {
  const url: string;
  export default url;
}

/** The package's version, which the build fills in. */
declare const cladenceVersion: string;
