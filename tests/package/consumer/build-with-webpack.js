import webpack from 'webpack';

webpack({ mode: 'production', entry: './bundled.js' }, (error, stats) => {
  if (error) throw error;
  process.stdout.write(stats.toString('errors-only'));
});
