console.log('Run a mission with: node dist/cli.js run "your goal"');
