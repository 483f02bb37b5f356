import { signal } from '@preact/signals';

const readRoute = () => location.hash.slice(1).replace(/^glossary-.*/, 'glossary');

/** The name of the view in the address. */
export const route = signal(readRoute());

addEventListener('hashchange', () => {
  route.value = readRoute();
});

export function navigateTo(name: string): void {
  route.value = name;
  location.hash = name;
}
