export { fitClades } from './fit-clades.js';
