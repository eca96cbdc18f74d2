import assert from 'node:assert/strict';
import { allowsHost, canonicalHost, isMetadataHost } from '../../../core/hosts';
import { networkLines } from '../commands/seatbelt';
import { listenersIn } from '../network/listeners';
import { toolSettings } from '../network/proxy-variables';
import { portsThatLeadOut } from '../network/ways-out';

describe("the sandbox's network rules", () => {
  it('read a host in one spelling, and nothing else as one', () => {
    const table = {
      ' Example.COM. ': 'example.com',
      'https://me:word@example.com:8443/a?b': 'example.com:8443',
      '*.example.com:80': '*.example.com:80',
      'bücher.example': 'xn--bcher-kva.example',
      '0xc6.51.100.7': '198.51.100.7',
      '2001:DB8:0::7': '[2001:db8::7]',
      '[2001:db8::7]:22': '[2001:db8::7]:22',
      '*': '*',
    };
    assert.deepEqual(Object.keys(table).map(canonicalHost), Object.values(table));
    for (const text of ['', 'a b', 'a,b', 'a/b', 'a*.com', '*.', 'a:0', 'a:70000', 'a:b', 'me@a', '10.0.0.0/8', '`a`'])
      assert.equal(canonicalHost(text), undefined, text);
  });

  it('match whole names, subdomains and ports', () => {
    const allowed = ['a.example', '*.b.example', 'c.example:443'];
    const open = ['a.example:1', 'x.y.b.example:443', 'c.example:443'];
    const closed = ['x.a.example:1', 'xa.example:1', 'b.example:1', 'xb.example:1', 'c.example:80', 'c.example'];
    assert.deepEqual(
      [...open, ...closed].filter((host) => allowsHost(allowed, host)),
      open,
    );
  });

  it("know a cloud machine's metadata service", () => {
    const hosts = ['169.254.1.1:80', '[fe80::1]', 'metadata', 'metadata.example', '169.25.1.1'];
    assert.deepEqual(hosts.map(isMetadataHost), [true, true, true, false, false]);
  });

  it('find the listeners that loopback reaches', () => {
    const rows = [
      '0100007F:0050 00000000:0000 0A',
      '00000000:0051 00000000:0000 0A',
      '076433C6:0052 00000000:0000 0A',
      '0100007F:0053 0100007F:0050 01',
      `${'0'.repeat(32)}:0054 0:0000 0A`,
      `${'0'.repeat(24)}01000000:0055 0:0000 0A`,
      `${'0'.repeat(16)}FFFF00000200007F:0056 0:0000 0A`,
    ];
    const found = listenersIn(rows.map((row, index) => `   ${index}: ${row} 00000000\n`).join(''));
    assert.deepEqual(
      found.map(({ host, port }) => `${host} ${port}`),
      ['127.0.0.1 80', '127.0.0.1 81', '127.0.0.1 84', '::1 84', '::1 85', '127.0.0.2 86'],
    );
  });

  it("close the ports of the owner's local proxies", () => {
    const env = {
      http_proxy: 'localhost:3128',
      HTTPS_PROXY: 'http://proxy.example:8080',
      ALL_PROXY: 'socks5://127.0.0.1',
    };
    assert.deepEqual(portsThatLeadOut(env), [53, 853, 5355, 3128, 1080]);
  });

  it('leave only loopback open on macOS, where the last matching line wins', () => {
    assert.deepEqual(networkLines([3128], ['/private/var/run/a "b".sock']), [
      '(deny network-outbound (remote ip "*:*"))',
      '(allow network-outbound (remote ip "localhost:*"))',
      '(deny network-outbound (remote ip "localhost:3128"))',
      '(deny network-outbound (remote unix-socket (path-literal "/private/var/run/a \\"b\\".sock")))',
      '(deny mach-lookup (global-name "com.apple.dnssd.service"))',
    ]);
    const { MAVEN_OPTS } = toolSettings({ host: '127.0.0.1', port: 9 }, { MAVEN_OPTS: '-Xmx1g' });
    assert.match(MAVEN_OPTS, /^-Xmx1g .*-Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort=9 /);
  });
});
