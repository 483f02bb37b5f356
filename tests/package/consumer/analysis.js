/** The Yule rate is the count of splits after the crown over the total branch length: 2 / 10. */
export async function fitYuleRate(library) {
  const { trees } = await library.readTrees('((A:2,B:2):1,(C:2,D:2):1);');
  const { parameters } = await library.fit(trees, { model: 'yule' });
  return parameters.lambda;
}
