import '@vscode/codicons/dist/codicon.css';
import './styles/page.css';
import './styles/summary.css';
import './styles/chart.css';
import './styles/lists.css';
import { config } from '@vscode/l10n';
import { render } from 'preact';
import { App } from './app';

config({ contents: document.getElementById('texts')?.textContent ?? '{}' });
render(<App />, document.getElementById('root') ?? document.body);
