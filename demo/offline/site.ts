const singleFileName = 'cladence.html';

/** The URL of the workbench as one file. */
export const singleFileUrl: string | undefined = `./${singleFileName}`;

/** Browsers send a download link's request past the service worker, so this fetches the file and saves the response. */
async function downloadSingleFile(event: MouseEvent): Promise<void> {
  if (!(event.target as Element).closest?.(`a[download][href="${singleFileUrl}"]`)) return;
  event.preventDefault();
  const response = await fetch(singleFileName).catch(() => undefined);
  // After a failed fetch the browser requests the file itself, and reports the failure in its list of downloads.
  const href = response?.ok ? URL.createObjectURL(await response.blob()) : singleFileName;
  Object.assign(document.createElement('a'), { href, download: singleFileName }).click();
}

export function prepareOffline(): void {
  document.addEventListener('click', downloadSingleFile);
}

/** Caches the site's files for use without a network. Service workers exist only on HTTPS and localhost. */
export function cacheSite(): void {
  navigator.serviceWorker?.register('./service-worker.js');
}
