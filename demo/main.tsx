import { render } from 'preact';
import { cacheSite, prepareOffline } from '#offline';
import { startFirstWorker } from './analysis/first-worker.js';
import { startStorage } from './analysis/saved/storage.js';
import { App } from './app.js';
import { preloadViews } from './views/lazy.js';

/** Downloads that the first result does not need wait this long after the first worker has started. */
const preloadDelayMs = 1000;

prepareOffline();
startFirstWorker().then(() => {
  setTimeout(cacheSite, preloadDelayMs);
  setTimeout(preloadViews, preloadDelayMs);
});
startStorage();
render(<App />, document.body);
