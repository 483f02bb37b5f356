/** References for the methods that are not models. Each model declares its own. */
export const references = {
  beta: 'Aldous D (1996). Probability distributions on cladograms. In Aldous D, Pemantle R (eds), Random Discrete Structures, 1–18. Springer, New York.',
  gamma:
    'Pybus OG, Harvey PH (2000). Testing macro-evolutionary models using incomplete molecular phylogenies. Proceedings of the Royal Society of London B 267: 2267–2272.',
  pooledBeta:
    'Soewongsono AC, Holland BR, O’Reilly MM (2022). The shape of phylogenies under phase-type distributed times to speciation and extinction. Bulletin of Mathematical Biology 84: 118.',
  dr: 'Jetz W, Thomas GH, Joy JB, Hartmann K, Mooers AO (2012). The global diversity of birds in space and time. Nature 491: 444–448.',
  corrTest:
    'Tao Q, Tamura K, Battistuzzi FU, Kumar S (2019). A machine learning method for detecting autocorrelation of evolutionary rates in large phylogenies. Molecular Biology and Evolution 36: 811–824.',
};
