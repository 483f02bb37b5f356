import type { Edit, SimulationOptions } from './types.js';

export interface Example {
  title: string;
  /** The generating process, for comparison with the estimates. */
  truth: string;
  options: SimulationOptions;
  edits?: Edit[];
}

export const examples: Example[] = [
  {
    title: 'Early radiation',
    truth: '180 species in 40 My. Speciation falls from 0.45 towards 0.05 per My.',
    options: {
      model: 'yule-burst',
      parameters: { lambda0: 0.05, lambda1: 0.4, alpha: 0.15 },
      tips: 180,
      age: 40,
      seed: 1,
    },
  },
  {
    title: 'Speciation that takes time',
    truth: '400 species. Speciation starts at 0.5 per My and is completed at 0.3 per My.',
    options: {
      model: 'protracted',
      parameters: { initiation: 0.5, completion: 0.3, extinction: 0.2 },
      tips: 400,
      age: 25,
      seed: 1,
    },
  },
  {
    title: 'Young species split faster',
    truth: '500 species, with Weibull times to speciation of shape 0.6.',
    options: { model: 'weibull', parameters: { shape: 0.6, scale: 5 }, tips: 500, seed: 1 },
  },
  {
    title: 'One fast clade',
    truth: '200 species. Lineages speciate at 0.05 or 0.2 per My, and rarely shift between the two.',
    options: {
      model: 'lineage-shifts',
      classes: 2,
      parameters: { lambda: 0.1, mu: 0.01, sigma: 1, shiftRate: 0.002 },
      tips: 200,
      seed: 140,
    },
  },
  {
    title: 'A trait that speeds speciation',
    truth: '200 species, with their states. Herbs speciate at 0.3 per My, and trees at 0.1.',
    options: {
      model: 'trait-dependent',
      traits: { herb: 'herb', tree: 'tree' },
      parameters: { lambda: [0.3, 0.1], mu: [0.02, 0.02], transition: [0.03, 0.03] },
      tips: 200,
      seed: 1,
    },
  },
  {
    title: 'A shift in time',
    truth: '250 species in 35 My. Speciation rose from 0.1 to 0.3 per My, 8 My ago.',
    options: {
      model: 'episodic',
      shiftAges: [8],
      parameters: { lambda: [0.3, 0.1], mu: [0.02, 0.02] },
      tips: 250,
      age: 35,
      seed: 1,
    },
  },
  {
    title: 'Inherited molecular rates',
    truth: '150 tips, with lengths in substitutions under an autocorrelated clock. For CorrTest.',
    options: { model: 'birth-death', parameters: { lambda: 3, mu: 1 }, tips: 150, age: 2, seed: 1 },
    edits: [
      {
        call: 'simulateRates',
        options: { model: 'autocorrelated', seed: 1 },
        description: 'simulated autocorrelated molecular rates along the branches',
      },
    ],
  },
];
