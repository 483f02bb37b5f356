import { type Tree, writeTrees } from 'cladence';
import { runJob } from '../analysis/jobs.js';
import { downloadText } from '../export/files.js';
import { DownloadButton } from './card.js';

// Many programs cannot read annotations in Newick, so only NEXUS keeps them.
const formats = [
  { title: 'Newick', extension: 'nwk', options: { format: 'newick', annotations: false } },
  { title: 'NEXUS', extension: 'nex', options: { format: 'nexus' } },
] as const;

export function TreeDownloads({ trees, fileStem }: { trees: Tree[]; fileStem: string }) {
  return formats.map(({ title, extension, options }) => (
    <DownloadButton
      key={title}
      format={title}
      subject={trees.length > 1 ? 'the trees' : 'the tree'}
      onClick={() =>
        runJob({
          label: `Writing ${title}`,
          execute: (control) => writeTrees(trees, { ...options, ...control }),
          commit: (text) => downloadText(`${fileStem}.${extension}`, text),
        })
      }
    />
  ));
}
