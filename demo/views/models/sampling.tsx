// The questions about sampling that precede the first fit.
import type { Sampling, Traits } from 'cladence';
import { catalog } from '../../analysis/catalog.js';
import { listStates } from '../../analysis/fits.js';
import { stateFractionPrefix } from '../../analysis/models-draft.js';
import type { Dataset, Draft } from '../../analysis/types.js';
import { Checkbox, Field, RadioGroup } from '../../components/fields.js';
import { useForm } from '../../components/form.js';
import { createDraft, FieldError, type FormValues } from '../../components/form-values.js';
import { formatCount, formatInteger, type SamplingFields } from '../../format.js';
import { Term } from '../../help/term.js';
import { useTraitTable } from './table-inputs.js';

const schemeTexts = [
  { scheme: 'uniform', label: 'At random', hint: 'Every species had the same chance (uniform).' },
  { scheme: 'diversified', label: 'To span the deepest splits', hint: 'Such as one species a family (diversified).' },
  {
    scheme: 'stratified',
    label: 'One for each old lineage, then at random',
    hint: 'Lineages alive at a cutoff age (stratified).',
  },
  {
    scheme: 'count',
    label: 'At random, from an exact total',
    hint: 'Compares like for like with diversified (count).',
  },
];

/** Returns the schemes that some model of the library takes. */
export const listSchemes = () =>
  schemeTexts.filter(({ scheme }) =>
    catalog.value.some(({ samplingSchemes }) => (samplingSchemes as string[]).includes(scheme)),
  );

function parseTotalSpecies(values: FormValues, { trees }: Dataset): number | number[] {
  const totalSpecies = values.getPerTree('totalSpecies') ?? values.getRequiredNumber('totalSpecies');
  const totals = typeof totalSpecies === 'number' ? trees.map(() => totalSpecies) : totalSpecies;
  if (totals.length !== trees.length) {
    const alternative = trees.length > 1 ? `, or one for each of the ${formatCount(trees.length, 'tree')}` : '';
    throw new FieldError('totalSpecies', `takes one number${alternative}, not ${totals.length}.`);
  }
  const index = trees.findIndex(({ tipCount }, treeIndex) => tipCount > (totals[treeIndex] ?? 0));
  const tree = trees[index];
  if (!tree) return totalSpecies;
  throw new FieldError(
    'totalSpecies',
    `must be at least the ${formatCount(tree.tipCount, 'tip')} of ${trees.length > 1 ? `tree ${index + 1}` : 'the tree'}.`,
  );
}

/** Returns one fraction for each state of the trait, in the states' sorted order. */
function parseStateFractions(values: FormValues): number[] {
  const states = values.listSuffixes(stateFractionPrefix).sort();
  if (states.length === 0) throw new FieldError('traits', 'needs a valid table, for sampling by state.');
  return states.map((state) => {
    const name = stateFractionPrefix + state;
    const fraction = values.getRequiredNumber(name);
    if (fraction > 0 && fraction <= 1) return fraction;
    throw new FieldError(name, `must be above 0 and at most 1, not ${fraction}.`);
  });
}

export function parseSampling(values: FormValues, dataset: Dataset): Sampling[] | undefined {
  const coverage = values.getText('coverage');
  if (!coverage) throw new FieldError('coverage', 'needs an answer, because missing species bias every estimate.');
  if (coverage === 'complete') return undefined;
  if (coverage === 'by-state') return [{ scheme: 'uniform', fraction: parseStateFractions(values) }];
  const totalSpecies = parseTotalSpecies(values, dataset);
  const schemes = values.listSuffixes('scheme.');
  if (schemes.length === 0) throw new FieldError(`scheme.${listSchemes().at(-1)?.scheme}`, 'needs an answer.');
  return schemes.map(
    (scheme) =>
      ({
        scheme,
        totalSpecies,
        ...(scheme === 'stratified' && {
          cutoffAge: values.getPerTree('cutoffAge') ?? values.getRequiredNumber('cutoffAge'),
        }),
      }) as Sampling,
  );
}

/** The inverse of `parseSampling`. */
export function formatSamplingDraft(samplings: readonly SamplingFields[], { trees }: Dataset, traits?: Traits): Draft {
  const { totalSpecies, fraction, cutoffAge }: Partial<SamplingFields> = Object.assign({}, ...samplings);
  if (traits && typeof fraction === 'object') {
    const entries = listStates(traits).map((state, index) => [stateFractionPrefix + state, fraction[index]]);
    return createDraft({ coverage: 'by-state', ...Object.fromEntries(entries) });
  }
  const meanTipCount = trees.reduce((sum, { tipCount }) => sum + tipCount, 0) / trees.length;
  return createDraft({
    coverage: samplings.length > 0 ? 'partial' : 'complete',
    totalSpecies: totalSpecies ?? (typeof fraction === 'number' ? Math.round(meanTipCount / fraction) : undefined),
    cutoffAge,
    ...Object.fromEntries(samplings.map(({ scheme }) => [`scheme.${scheme}`, true])),
  });
}

function StateFractionFields({ dataset }: { dataset: Dataset }) {
  const { traits = {} } = useTraitTable(useForm().fields, dataset) ?? {};
  return listStates(traits).map((state) => (
    <Field key={state} label={`Sampled fraction of ${state}`} name={stateFractionPrefix + state} />
  ));
}

export function SamplingQuestions({ dataset }: { dataset: Dataset }) {
  const { trees, summary } = dataset;
  const { fields } = useForm();
  const isSet = trees.length > 1;
  return (
    <>
      <RadioGroup
        name="coverage"
        label="How many living species does the clade have?"
        choices={[
          ['complete', isSet ? 'Only those in each tree' : `Only the ${formatInteger(summary.tips)} in the tree`],
          ['partial', 'More: some are missing'],
          ...(fields.traits ? [['by-state', 'More, and the sampled fraction differs by state'] as const] : []),
        ]}
      />
      {fields.coverage === 'by-state' && <StateFractionFields dataset={dataset} />}
      {fields.coverage === 'partial' && (
        <>
          <Field
            label="Living species in the clade"
            name="totalSpecies"
            hint={isSet ? 'One number for all trees, or one for each.' : 'Including those in the tree.'}
          />
          <fieldset>
            <legend>How were the tips chosen?</legend>
            <small>
              Tick several to compare. <Term name="sampling">Explain</Term>
            </small>
            {listSchemes().map(({ scheme, label, hint }) => (
              <Checkbox key={scheme} name={`scheme.${scheme}`} label={label} hint={hint} />
            ))}
          </fieldset>
          {fields['scheme.stratified'] && <Field label="Cutoff age" name="cutoffAge" />}
        </>
      )}
    </>
  );
}
