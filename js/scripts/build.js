import { compileCore } from './compile.js';
import { generateSources } from './generate.js';
import { installPackages } from './packages.js';
import { checkSystem } from './toolchain.js';

checkSystem();
installPackages();
compileCore();
await generateSources();
// Imported late, because it needs the packages.
const { bundleLibrary } = await import('./bundle.js');
await bundleLibrary();
