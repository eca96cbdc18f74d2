import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

/** Returns the dashboard's HTML. Its security policy allows only its own script and styles, and inline images. */
export function pageOf(webview: vscode.Webview, folder: vscode.Uri): string {
  const nonce = randomBytes(16).toString('hex');
  const url = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const texts = JSON.stringify(vscode.l10n.bundle ?? {}).replaceAll('<', '\\u003c');
  // Without a bundle the texts are English, whatever the editor's language is.
  const language = vscode.l10n.bundle ? vscode.env.language.replace(/[^\w-]/g, '') : 'en';
  return `<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="${url('main.css')}">
</head>
<body>
<script type="application/json" id="texts">${texts}</script>
<div id="root"></div>
<script nonce="${nonce}" src="${url('main.js')}"></script>
</body>
</html>`;
}
