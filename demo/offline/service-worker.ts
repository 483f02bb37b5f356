// Defined by the build. The name of each file in assets/ contains a hash of its content.
declare const release: { hash: string; files: string[] };

// TypeScript's WebWorker library conflicts with its DOM library, so the types in use are declared here.
interface WorkerEvent {
  request: Request;
  waitUntil(task: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

// Copies of the site under other paths share this origin's caches.
const cachePrefix = `cladence ${self.registration.scope} `;
const cacheName = cachePrefix + release.hash;
const networkTimeoutMs = 3000;

/** Maps the aliases that static hosts redirect between, such as `index.html` and `./`, to one URL. */
const getCacheKey = (url: string) => url.replace(/(\.html)?([?#].*)?$/, '').replace(/\/index$/, '/');

async function cacheRelease(): Promise<void> {
  const cache = await caches.open(cacheName);
  const cacheFile = async (file: string) => {
    const request = new Request(file, { cache: 'no-cache' });
    const response = await fetch(request);
    if (!response.ok) throw new Error(`Could not cache ${file} (status ${response.status}).`);
    // A copy drops the `redirected` flag, with which a response may not answer a navigation.
    await cache.put(getCacheKey(request.url), new Response(response.body, response));
  };
  await Promise.all(release.files.map(cacheFile));
}

async function deleteOtherReleases(): Promise<void> {
  const staleNames = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== cacheName);
  await Promise.all(staleNames.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function handleRequest(request: Request): Promise<Response> {
  const cached = await caches.match(getCacheKey(request.url), { cacheName, ignoreVary: true });
  if (!cached) return fetch(request);
  if (request.url.startsWith(`${self.registration.scope}assets/`)) return cached;
  // Pages are network-first, so that a new release shows at once.
  const fetched = fetch(request).then((response) => (response.status < 400 ? response : cached));
  const timeout = new Promise<Response>((resolve) => setTimeout(resolve, networkTimeoutMs, cached));
  return Promise.race([fetched.catch(() => cached), timeout]);
}

self.addEventListener('install', (event) => event.waitUntil(cacheRelease()));
self.addEventListener('activate', (event) => event.waitUntil(deleteOtherReleases()));
self.addEventListener('fetch', (event) => event.respondWith(handleRequest(event.request)));

export {};
