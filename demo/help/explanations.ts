import { terms } from './terms.js';
import { warningExplanations } from './warnings.js';

export interface Explanation {
  title: string;
  text: string;
}

const explanations = new Map<string, Explanation>(Object.entries({ ...terms, ...warningExplanations }));

export const findExplanation = (name: string) => explanations.get(name);
