"""What the words in a column's name can mean.

A column's role is guessed from what it holds. This table only breaks ties, as between a review and
its reply, or between stars and votes. It lists what exports and forms usually call their columns.
"""

import re
from functools import lru_cache
from typing import Literal

import regex

Sense = Literal[
    "text", "open answer", "title", "reply", "copy", "praise", "complaint", "improve", "negation",
    "question", "date", "other day", "rating", "recommend", "overall", "figure", "total", "subject",
    "country", "person", "personal", "name", "id", "link", "export", "detail", "aspect", "polarity",
    "term",
]  # fmt: skip

# Under "subject", "aspect" and "polarity", the likelier words come first.
_TABLE: dict[Sense, str] = {
    "text": """text texts review reviews comment comments content body feedback sentence sentences
        reviewbody reviewtext verbatim opinion tweet message testimonial texto comentario
        comentarios reseña avis commentaire commentaires texte bewertung kommentar rezension
        recensione commento recensie yorum yorumlar ulasan komentar comentário comentários opinión
        opiniones opinia отзыв комментарий текст 评论 評論 内容 评价 本文 口コミ レビュー コメント
        感想 리뷰 후기 รีวิว ความคิดเห็น""",
    "open answer": """advice suggestion suggestions remark remarks reason reasons why thoughts
        explain sugerencias observaciones remarques anmerkungen saran 建议 意見 要望""",
    "title": """title headline heading summary subject título titulo titre titel titolo tytuł başlık
        judul заголовок 标题 標題 タイトル 제목""",
    "reply": """response responses reply replies replied owner developer seller management admin
        internal resolution action respuesta réponse antwort risposta resposta reactie yanıt balasan
        ответ 回复 返信""",
    "copy": """clean cleaned processed preprocessed normalized tokens tokenized lemmas lemmatized
        stemmed html translated translation localized english snippet preview""",
    "praise": """pros liked likes positive positives good best loved enjoyed enjoy favourite
        favorite well advantages strengths highlights praise compliments ventajas positivo positivos
        gustó mejor avantages positif positifs aimé vorteile positiv gefallen pregi piaciuto
        vantagens prós gostou pluspunten voordelen positief zalety artılar kelebihan достоинства
        плюсы понравилось 优点 優點 良い点 良かった 満足 メリット 장점 ข้อดี""",
    "complaint": """cons dislike disliked dislikes negative negatives bad worst hated wrong
        disadvantages weaknesses downsides complaint complaints frustrated frustrating disappointed
        contras desventajas negativo negativos peor inconvénients négatif négatifs nachteile negativ
        kontra contra contro difetti desvantagens minpunten nadelen negatief wady eksiler kekurangan
        недостатки минусы 缺点 缺點 不足 悪い点 悪かった 不満 デメリット 단점 ข้อเสีย""",
    "improve": """improve improved improvement improvements better differently mejorar améliorer
        verbessern migliorare melhorar verbeteren улучшить 改善 改进 개선""",
    "negation": "not t least less no menos pas moins nicht weniger non não niet не",
    "question": "you your us please what why how which anything describe",
    "date": """date time timestamp datetime published created posted submitted updated day fecha
        datum data tarih tanggal waktu дата 日期 时间 日付 日時 날짜 วันที่""",
    "other day": "update updated edited stay stayed experience visit visited check purchase order",
    "rating": """stars star rating ratings score scores overall rate rated grade mark nps csat
        satisfaction satisfied note nota puntuación calificación valoración estrellas étoiles sterne
        bewertung voto stelle valutazione avaliação estrelas cijfer beoordeling ocena puan bintang
        nilai оценка рейтинг 评分 評分 星级 评价 評価 満足度 满意度 평점 별점 คะแนน""",
    "recommend": "recommend recommended recommends recommendation voted",
    "overall": "overall general global document doc total",
    "figure": """total average avg mean weighted count counts number num length detailed helpful
        helpfulness useful funny cool vote votes upvotes downvotes thumbs likes confidence
        probability max best worst distribution""",
    "total": """total totals grand sum subtotal average avg mean count summe gesamt durchschnitt
        moyenne promedio totale totaal toplam итого 合计 总计 合計 平均""",
    "subject": """branch store outlet restaurant cafe hotel venue shop product app bank airline
        company firm employer property listing clinic hospital course book movie film game location
        place business site group team model brand asin item sku filiale sucursal tienda restaurante
        producto magasin produit produkt negozio prodotto loja produto vestiging şube mağaza ürün
        cabang toko produk филиал магазин товар 门店 商品 店舗 매장 สาขา variation variant
        department room city region""",
    "country": "country país pays land",
    "person": """reviewer user username author customer consumer client guest respondent member
        buyer traveler traveller profile 用户 会员 昵称""",
    "personal": """email mail phone address contact job occupation role position bio age gender sex
        nationality birth birthday joined ip""",
    "name": "name nombre nom naam nome",
    "id": "id uuid guid key ref reference nr no",
    "link": "url urls link image photo avatar",
    "export": "scraped crawled exported fetched unnamed index row page rank",
    "detail": """version language lang locale status state verified currency type origin context
        source lat lng latitude longitude weekday week month year nights days guests people party
        size quantity qty items visits times photos pictures images level tier floor table class
        cluster priority split fold emotion annotator""",
    "aspect": """aspect aspects aspectcategory aspecto aspekt aspek 方面 category categories
        categoría categoria catégorie kategorie kategori 类别 subject topic theme feature attribute
        dimension facet""",
    "polarity": """polarity sentiment polarities sentiments label polaridad polarité sentimiento
        sentimen duygu 情感""",
    "term": "term terms span spans target phrase",
}
_RANKS = {sense: {w: n for n, w in enumerate(words.split())} for sense, words in _TABLE.items()}
# Scripts with no spaces are searched for the table's words, the longest first.
_SPACELESS = regex.findall(
    r"[\p{Han}\p{Hira}\p{Kana}\p{Hang}\p{Thai}]\S*", " ".join(_TABLE.values())
)
_SPACELESS_WORD = re.compile("|".join(sorted(_SPACELESS, key=len, reverse=True)))
_WORD = regex.compile(r"[\p{L}\p{M}]+|\p{N}+")


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """Split a name into lower-case words: `publishedAtDate` gives published, at and date."""
    spaced = _SPACELESS_WORD.sub(r" \g<0> ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:300]))
    return tuple(_WORD.findall(spaced.lower()))


def senses(name: str) -> frozenset[Sense]:
    """Return all that the words of a name can mean."""
    words = name_words(name)
    return frozenset(sense for sense, known in _RANKS.items() if not known.keys().isdisjoint(words))


def other_words(name: str, *known: Sense) -> list[str]:
    """Return the words of a name that have none of these senses."""
    return [word for word in name_words(name) if not any(word in _RANKS[each] for each in known)]


def means_only(name: str, sense: Sense, *beside: Sense) -> bool:
    """Say if a name has this sense, and any further words have one of the senses `beside` it."""
    return sense in senses(name) and not other_words(name, sense, *beside)


def likelihood(name: str, sense: Sense) -> int:
    """Return more for a name with an earlier word of this sense, and 0 for one with none."""
    ranks = _RANKS[sense]
    return max((len(ranks) - ranks[word] for word in name_words(name) if word in ranks), default=0)


def names_the_review(name: str) -> bool:
    """Say if a name is like `Customer review`, and not like `Review date` or "Great review"."""
    return "text" in senses(name) and set(other_words(name, "text", "person")) <= {
        "full",
        "original",
    }


def is_question(name: str) -> bool:
    """Say if a name is a survey's question, such as "Why?" or "Please rate your visit"."""
    words = name_words(name)
    asks = len(words) > 2 and "question" in senses(name) and words[0] not in _RANKS["reply"]
    return asks or "?" in name or "？" in name
