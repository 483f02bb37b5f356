import type { ErrorCode, Failure } from 'cladence';
import { currentAnalysis } from '../../analysis/store.js';
import type { Dataset, Suitability } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { formatMessage } from '../../components/messages.js';
import { EditForm, type EditFormName } from './edits.js';

const remedies: Partial<Record<ErrorCode, EditFormName[]>> = {
  unrooted: ['root'],
  'not-ultrametric': ['dropExtinct', 'ultrametric'],
  'negative-length': ['ultrametric'],
};

/** A set is never refused as a whole: each of its unsuitable trees is reported with the results. */
export const getBlockingFailure = ({ trees, suitability }: Dataset, name: keyof Suitability) =>
  trees.length === 1 ? suitability[name] : null;

const mayHaveSubstitutions = ({ summary, suitability }: Dataset) => !summary.ultrametric && !suitability.corrTest;

/** Points to the Dating view if the lengths can be substitutions. */
export function DatingRemedy({ dataset }: { dataset: Dataset }) {
  if (!mayHaveSubstitutions(dataset)) return null;
  return (
    <p>
      If the lengths are substitutions, <a href="#dating">date the tree</a> first.
    </p>
  );
}

function FailureText({ failure, offersDating }: { failure: Failure; offersDating: boolean }) {
  const { code, message } = failure;
  const { dataset } = currentAnalysis.value;
  return (
    <div>
      <p class="quiet">{formatMessage(message)}</p>
      {offersDating && dataset && <DatingRemedy dataset={dataset} />}
      {remedies[code]?.map((name) => (
        <EditForm key={name} name={name} />
      ))}
    </div>
  );
}

/** Replaces a result that the tree does not suit. */
export function UnsuitableCard({ failure }: { failure: Failure }) {
  const { dated, waitingTime } = currentAnalysis.value.dataset?.suitability ?? {};
  return (
    <Card title="This tree does not suit this analysis">
      <FailureText failure={failure} offersDating={failure === dated || failure === waitingTime} />
    </Card>
  );
}

export function SuitabilityCard({ dataset: { suitability, summary, trees, shownIndex } }: { dataset: Dataset }) {
  const rows: [title: string, view: string, failure: Failure | null, note: string][] = [
    ['Shape and balance', '#shape', suitability.beta, summary.polytomies > 0 ? 'β skips the polytomies.' : ''],
    [
      'Age-dependent speciation',
      '#models',
      suitability.waitingTime,
      summary.ultrametric ? '' : 'Rates will be per unit of branch length, not of time.',
    ],
    ['Birth-death and other dated models', '#models', suitability.dated, 'Rates will be in the tree’s unit of time.'],
    [
      'CorrTest',
      '#corrtest',
      suitability.corrTest,
      `If the lengths are substitutions.${summary.rooted ? '' : ' It will need an outgroup.'}`,
    ],
  ];
  return (
    <Card title={trees.length > 1 ? `What suits tree ${shownIndex + 1}` : 'What suits this tree'}>
      <ul class="verdicts">
        {rows.map(([title, view, failure, note]) => (
          <li key={title}>
            <span class={failure ? 'tag' : 'tag good'}>{failure ? 'No' : 'Yes'}</span>
            <div>
              {failure ? <span>{title}</span> : <a href={view}>{title}</a>}
              {failure ? (
                <FailureText failure={failure} offersDating={failure === suitability.dated} />
              ) : (
                note && <p class="quiet">{note}</p>
              )}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
