import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';

function findExecutable(variable, names) {
  const directories = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync);
  const path = process.env[variable] ?? found;
  // CI installs both, so there a missing browser is a fault and no reason to skip.
  if (!path && process.env.CI) throw new Error(`Install ${names[0]}, or set ${variable} to its path.`);
  return path;
}

export const chromiumPath = findExecutable('CLADENCE_CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']);
export const firefoxPath = findExecutable('CLADENCE_FIREFOX', ['firefox-esr', 'firefox']);

const disabledFeatures = [
  // Chromium renders parts of its own interface as web pages, which costs seconds of CPU for each new context.
  'InitialWebUI',
  'PreloadTopChromeWebUI',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIOmniboxPopup',
  // This list replaces Playwright's, so it repeats the features that delay input or make background requests.
  'AimEnabled',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
];

export const launchChromium = () =>
  chromium.launch({
    executablePath: chromiumPath,
    args: ['--disable-quic', '--disable-gpu', `--disable-features=${disabledFeatures.join()}`],
  });

/** Playwright drives only its own build of Firefox, and Puppeteer an ordinary one. */
export const launchFirefox = () => puppeteer.launch({ browser: 'firefox', executablePath: firefoxPath });
