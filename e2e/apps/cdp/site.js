// The site that the clients' tests drive. It prints its origin, and serves until its input closes.
import http from 'node:http';

const pages = {
  '/': `<title>Shop</title><h1>Shop</h1><a href=/form>Order</a>
    <ul><li>Apple <button onclick="this.parentNode.remove()">Remove</button><li>Pear <button onclick="this.parentNode.remove()">Remove</button></ul>
    <button id=load onclick="fetch('/api').then(r => r.text()).then(t => out.textContent = t, () => out.textContent = 'failed')">Load</button>
    <button id=later onclick="setTimeout(() => out.innerHTML = '<b>late</b>', 200)">Later</button>
    <button id=ask onclick="out.textContent = prompt('Name?', 'nobody')">Ask</button>
    <button id=popup onclick="window.open('/popup')">Open</button>
    <a id=file href=/report>Report</a><p id=out data-testid=out></p>`,
  '/form': `<title>Order</title><form method=post action=/echo>
    <label>Name <input name=name id=name></label><label><input type=checkbox name=gift id=gift> Gift</label>
    <label>Size <select name=size id=size><option>S<option>L</select></label><button id=send>Send</button></form>`,
  '/upload': '<form method=post action=/echo enctype=multipart/form-data><input type=file name=file id=file><button id=send>Send</button></form>',
  '/popup': '<title>Popup</title><button onclick="opener.out.textContent = `from popup`; window.close()">Done</button>',
  '/frames': '<iframe name=inner src=/form></iframe>',
  '/drag': `<div id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</div>
    <div id=bin style="height:80px" ondragover="event.preventDefault()" ondrop="this.textContent = event.dataTransfer.getData('text/plain')">Bin</div>`,
  '/green': '<body style="margin:0;background:#00ff00"><div style="height:2000px"></div>',
  '/login': '<script>localStorage.theme = "dark"</script>',
};

async function answer(request, response) {
  const body = Buffer.concat(await request.toArray()).toString();
  const send = (status, headers, text) => response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(text);
  switch (request.url) {
    case '/api': return send(200, { 'content-type': 'text/plain' }, 'from the server');
    case '/echo': return send(200, { 'content-type': 'text/plain' }, body);
    case '/headers': return send(200, { 'content-type': 'text/plain' }, JSON.stringify(request.headers));
    case '/kept': return send(request.headers['if-none-match'] ? 304 : 200, { etag: '"1"', 'cache-control': 'no-cache' }, 'kept');
    case '/moved': return send(302, { location: '/form' });
    case '/report': return send(200, { 'content-disposition': 'attachment; filename=report.csv' }, 'a,b\n');
    case '/login': return send(200, { 'set-cookie': 'user=ada; HttpOnly' }, pages['/login']);
    case '/private':
      return request.headers.authorization === `Basic ${btoa('ada:sesame')}` ? send(200, {}, 'welcome') : send(401, { 'www-authenticate': 'Basic realm=x' }, 'no');
    default: return send(request.url in pages ? 200 : 404, {}, `<!doctype html>${pages[request.url] ?? 'missing'}`);
  }
}

const server = http.createServer(answer).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
process.stdin.on('close', () => process.exit()).resume();
