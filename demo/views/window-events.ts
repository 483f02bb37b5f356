import { useLayoutEffect, useState } from 'preact/hooks';
import { jobs, reportFailure } from '../analysis/jobs.js';
import { openFile, openText } from '../analysis/open.js';
import { storageStatus } from '../analysis/saved/storage.js';
import { currentAnalysis, stepHistory } from '../analysis/store.js';

const isTextField = (target: EventTarget | null) =>
  target instanceof Element && target.matches('textarea, input:not([type=radio], [type=checkbox])');

function openTransfer({ files }: DataTransfer): void {
  const [file] = files;
  if (files.length > 1) reportFailure('Opening', `There are ${files.length} files. Open one at a time.`);
  else if (file) openFile(file, file.name);
}

function handlePaste({ target, clipboardData }: ClipboardEvent): void {
  if (!clipboardData || isTextField(target)) return;
  const text = clipboardData.getData('text/plain');
  if (clipboardData.files.length > 0) openTransfer(clipboardData);
  else if (text.trim()) openText(text);
}

/** Ctrl+Z undoes, and Ctrl+Shift+Z or Ctrl+Y redoes. A text field keeps its own history. */
function handleHistoryKey(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || isTextField(event.target) || (key !== 'z' && key !== 'y'))
    return;
  event.preventDefault();
  stepHistory(key === 'y' || event.shiftKey ? 'redo' : 'undo');
}

/** Asks before leaving if a job or a result would be lost. */
function handleUnload(event: BeforeUnloadEvent): void {
  const { state } = storageStatus.peek();
  const { runs, dataset } = currentAnalysis.peek();
  const hasUnstoredWork = (state === 'saving' || state === 'failed') && (runs.length > 0 || dataset?.edits.length);
  if (hasUnstoredWork || jobs.peek().some(({ isAutomatic }) => !isAutomatic)) event.preventDefault();
}

/** Handles drops, pastes and shortcuts anywhere on the page. Returns whether a file is being dragged over it. */
export function useWindowEvents(): boolean {
  const [isDragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    const controller = new AbortController();
    const addListener = <Type extends keyof WindowEventMap>(
      type: Type,
      listener: (event: WindowEventMap[Type]) => void,
    ) => addEventListener(type, listener, { signal: controller.signal });
    addListener('dragover', (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(true);
    });
    addListener('dragleave', (event) => event.relatedTarget || setDragging(false));
    addListener('drop', (event) => {
      setDragging(false);
      // A table field handles its own drops.
      if (event.defaultPrevented || !event.dataTransfer?.files.length) return;
      event.preventDefault();
      openTransfer(event.dataTransfer);
    });
    addListener('paste', handlePaste);
    addListener('keydown', handleHistoryKey);
    addListener('beforeunload', handleUnload);
    return () => controller.abort();
  }, []);
  return isDragging;
}
