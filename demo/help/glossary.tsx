import { Card } from '../components/card.js';
import { findExplanation } from './explanations.js';
import { terms } from './terms.js';
import { warningExplanations } from './warnings.js';

export function Glossary({ title, names }: { title: string; names: string[] }) {
  const entries = names.flatMap((name) => {
    const explanation = findExplanation(name);
    return explanation ? { name, ...explanation } : [];
  });
  return (
    <Card title={title}>
      <dl class="glossary">
        {entries
          .sort((a, b) => a.title.localeCompare(b.title, 'en'))
          .map((entry) => (
            <div key={entry.name} id={`glossary-${entry.name}`}>
              <dt>{entry.title}</dt>
              <dd>{entry.text}</dd>
            </div>
          ))}
      </dl>
    </Card>
  );
}

export function GlossaryView() {
  return (
    <div class="stack">
      <Glossary title="Terms" names={Object.keys(terms)} />
      <Glossary title="What the warnings mean" names={Object.keys(warningExplanations)} />
    </div>
  );
}
