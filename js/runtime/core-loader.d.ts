// The loader that Emscripten writes to build/cladence.js.
export default function createCore(settings: {
  instantiateWasm(imports: WebAssembly.Imports, onInstantiated: (instance: WebAssembly.Instance) => void): void;
}): Promise<Record<string, unknown>>;
