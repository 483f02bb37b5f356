/** Pairs of a dated model without settings and one that contains it. */
export const datedNestings = [
  ['yule', 'birth-death'],
  ['critical', 'birth-death'],
  ['yule', 'yule-decay'],
  ['yule-decay', 'yule-burst'],
  ['yule-decay', 'critical-burst'],
  ['birth-death', 'critical-burst'],
  ['yule-burst', 'birth-death-burst'],
  ['critical-burst', 'birth-death-burst'],
];
