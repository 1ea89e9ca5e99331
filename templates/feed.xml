<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">
<channel>
<title>{{ title }}</title>
<link>{{ page_url }}</link>
<description>{{ title }}</description>
<language>{{ site.language }}</language>
<atom:link href="{{ url }}" rel="self" type="application/rss+xml"/>
{% for entry in entries -%}
<item>
<title>{{ entry.title }}</title>
<link>{{ entry.url }}</link>
<guid>{{ entry.url }}</guid>
{% if entry.date %}<pubDate>{{ entry.date }}</pubDate>
{% endif -%}
<description>{{ entry.summary }}</description>
</item>
{% endfor -%}
</channel>
</rss>
