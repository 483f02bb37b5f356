import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';

/** Returns a hidden file input, and a function that opens the browser's picker for it. */
export function useFilePicker(): [ComponentChildren, (onFile: (file: File) => void) => void] {
  const input = useRef<HTMLInputElement>(null);
  const callback = useRef<(file: File) => void>(() => {});
  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const file = currentTarget.files?.[0];
    // Clearing the value makes picking the same file again a change too.
    currentTarget.value = '';
    if (file) callback.current(file);
  };
  const pickFile = (onFile: (file: File) => void) => {
    callback.current = onFile;
    input.current?.click();
  };
  return [<input key="file" ref={input} type="file" hidden onChange={onChange} />, pickFile];
}
