import { singleFileUrl } from '#offline';
import { examples } from '../analysis/examples.js';
import { openExample, openFile, openText } from '../analysis/open.js';
import { Card } from '../components/card.js';
import { Field, TextArea } from '../components/fields.js';
import { useFilePicker } from '../components/file-picker.js';
import { Form } from '../components/form.js';
import { type FormValues, omitUndefined } from '../components/form-values.js';
import { StoredAnalysesCard } from './storage.js';

export function OpenView() {
  const [fileInput, pickFile] = useFilePicker();
  const pickFileToThin = (values: FormValues): undefined => {
    const options = omitUndefined({ burnin: values.getNumberOrPercent('burnin'), thin: values.getNumber('thin') });
    pickFile((file) => openFile(file, file.name, options));
  };
  return (
    <div class="stack">
      <p class="lead">
        Measure a phylogeny’s shape, compare models of speciation and extinction, and test its molecular clock. Nothing
        is installed and nothing is uploaded.
      </p>
      <div class="halves">
        <Card title="Your own trees">
          <div class="dropzone">
            <p>Drop a file anywhere on the page, or</p>
            <button type="button" class="primary" onClick={() => pickFile((file) => openFile(file, file.name))}>
              Choose a file
            </button>
            {fileInput}
            <small>Newick, NHX, NEXUS or a RevBayes trace, gzipped or not; or a saved analysis.</small>
          </div>
          <Form
            action="Open the text"
            inline
            errorFields={{ syntax: 'text' }}
            onSubmit={(values) => openText(values.getText('text'))}
          >
            <TextArea label="Or paste the trees" name="text" placeholder="((A:1,B:1):1,(C:1.5,D:1.5):0.5);" />
          </Form>
          <details>
            <summary>Thin a very large posterior sample as it is read</summary>
            <Form action="Choose a file to thin" inline onSubmit={pickFileToThin}>
              <Field label="Burn-in" name="burnin" initial="10%" />
              <Field label="Keep one tree in" name="thin" initial={10} />
            </Form>
          </details>
        </Card>
        <Card title="Simulated examples">
          <ul class="examples">
            {examples.map((example) => (
              <li key={example.title}>
                <button type="button" onClick={() => openExample(example)}>
                  <strong>{example.title}</strong> <small>{example.truth}</small>
                </button>
              </li>
            ))}
          </ul>
        </Card>
      </div>
      <StoredAnalysesCard />
      {singleFileUrl && (
        <p class="quiet">
          After one visit, this page works without a network. You can also keep it as{' '}
          <a href={singleFileUrl} download>
            one HTML file
          </a>
          .
        </p>
      )}
    </div>
  );
}
