# How the annotator reads a sentence. Model-written; docs/annotator.md explains it.
#
# CAPITALS name a rule or a group below, a kind of word in the vocabulary, or a cue or sort of concept in the lexicon.
# Anything else is that very word. A|B is either, A? is optional, A* is any number and A+ is one or more.
# WORD is any token that does not link clauses. PLAIN is any of those but a finding or a verb, and NAMING any but "the"
# or a verb. END is where a link or the sentence's end follows, and AFRESH where only harmless clauses have gone before.

# What each cue says of the words that its `reach` matches after it. One that reaches nothing speaks of the finding
# before it, if it is `backward`: "the effusion has resolved". The first row that fits a token applies.
cues:
  no_change: {says: present, reach: STILL_THERE}
  persistence: {says: present}
  smaller: {says: present}
  advice: {says: unobserved, reach: ASKED}
  hypothetical: {says: unobserved, reach: ASKED}
  disclaimer: {says: unobserved, backward: true}
  absence: {says: absent, reach: REMOVED, backward: true}
  negation: {says: absent, reach: NEGATED, backward: true}
  resolved: {says: absent, reach: REMOVED, backward: true}
  differential: {says: possible, reach: OFFERED, backward: true}
  doubt: {says: possible, reach: DOUBTED, backward: true}
  hedge: {says: possible, reach: DOUBTED, backward: true}
  suggestion: {says: possible, reach: DOUBTED}

# A word is taken `as` another kind if it ends a match of `up_to`, and `then` matches what follows. The last row wins.
recast:
  - {up_to: WAS_NOT, then: BEFORE_NOW, as: new}             # "was not seen last year"
  - {up_to: THERE_UNSEEN, then: NO_OBJECT, as: tangling}    # "there is a nodule not well seen"
  - {up_to: STATED_UNSEEN, then: ELSEWHERE, as: tangling}   # "small left effusion not seen on the frontal view"
  - {up_to: UNSEEN_THEN, then: ON_EARLIER, as: new}         # "a nodule not seen on the 2019 film"
  - {up_to: OPENING_NOT, then: ADJECTIVE, as: tangling}     # "not previously described mass"
  - {up_to: WITHOUT, then: PRIOR_SHOWS, as: technique}      # "a film without priors shows edema"
  - {up_to: NONE, then: HAVE_GONE, as: partitive}           # "none of the nodules has resolved"
  - {up_to: ATTACHING, then: THAT_HAS, as: preposition}     # "the effusion due to the mass has resolved"
  - {up_to: THERE_IS_PAUSE, as: observed}                   # "there is, however, a nodule"
  - {up_to: IN_MAY, as: comparison}                         # "since the film in May"
  - {up_to: HAS_ADVANCED, as: larger}                       # "the fibrosis has advanced"
  - {up_to: ONCE_DOUBTED, then: NOW_SURE, as: comparison}   # "the suspected nodule is now confirmed"
  - {up_to: UNSURE, as: doubt}                              # "I cannot say that there is no pneumothorax"
  - {up_to: HAS_NOT, then: CLAUSE_END, as: persistence}     # "the edema has cleared, but the effusion has not"
  - {up_to: DENYING, then: HAVE_CHANGED, as: no_change}     # "neither the nodule nor the mass has grown"
  - {up_to: DENYING, then: ITS_CAUSE, as: unknown}          # "no cause for the collapse"
  - {up_to: LIKELIER, as: versus hedge questionable}        # "more likely a scar than a mass"
  - {up_to: FAVORED, then: RIVAL, as: versus hedge questionable}    # "favor edema over infection"
  - {up_to: UNLIKELY, then: TO_MEAN, as: doubt questionable tangling}    # "unlikely to represent pneumonia"
  - {up_to: BOTH, then: NO_NOUN, as: reference tangling}    # "both have improved"
  - {up_to: BOTH, then: TWO_OTHERS, as: article}            # "on both the frontal and lateral views"
  - {up_to: PART_AFTER, then: A_FILM, as: technique}        # "a fracture, better seen on the shoulder film"
  - {up_to: FILM_AFTER, as: technique}                      # "a fracture, better seen on the film of the shoulder"
  - {up_to: JOINING, then: ONSET, as: stop}                 # "removal of the tube and development of a pneumothorax"
  - {up_to: REMOVAL_AND, then: ANOTHER, as: stop}           # "removal of the tube and a small pneumothorax"
  - {up_to: TAKEN_OUT_AND, then: A_DISEASE, as: stop}       # "removal of the tube and mild edema"
  - {up_to: REMNANT, as: proform carrier}                   # "resolved except for a small apical component"
  - {up_to: ALIKE, then: THERE_TOO, as: proform tangling}   # "similar findings in the left lung"
  - {up_to: PERHAPS, then: IN_A_PART, as: tangling}         # "an opacity, probably in the lingula"
  - {up_to: AS_KNOWN, as: qualifier tangling}               # "consistent with a history of fibrosis"
  - {up_to: GOOD_AFTER, as: qualifier}                      # "satisfactory post-lobectomy appearances"
  - {up_to: DRAINING, as: procedure}                        # "after aspiration of a litre"
  - {up_to: MEASURED_AT, as: qualifier}                     # "with 3 cm of apical separation"
  - {up_to: HIDDEN_ONCE, then: IS_SEEN, as: tangling}       # "free air not seen supine is seen on the upright view"
  - {up_to: ONCE_GONE, as: tangling}                        # "the previously resolved effusion"
  - {up_to: NO_ANSWER, then: CLAUSE_END, as: absence}       # "Effusion: 0"
  - {up_to: DETAIL, then: DENIED_IN_FORM, as: reference tangling}    # "Calcified: no"
  - {up_to: DENIED_IN, then: A_FINDING, as: stop}           # "no cavitation in the left consolidation"
  - {up_to: MORE, then: DISEASE_NEXT, as: larger}           # "more pleural air"
  - {up_to: WHOLLY, then: GONE, as: qualifier}              # "complete resolution"
  - {up_to: ENDING, then: ONWARD, as: verb tangling}        # "the effusion has gone from small to large"
  - {up_to: SIDED_VEIN, then: LIES, as: unknown}            # "Right IJ in the SVC", which is not the tube before it
  - {up_to: CALLED_NORMAL, then: PLACES_OF_ONE, as: description}    # "symmetric hilar and paratracheal adenopathy"
  - {up_to: CONSIDERED, then: FOR_THIS, as: advice planned}    # "a drain should be considered for this"
  - {up_to: LIMITED_BY, then: A_DISEASE, as: stop}          # "evaluation is limited by subcutaneous emphysema"
  - {up_to: SIZE_AND, then: CLAUSE_END, as: attribute}      # "increased in size and density"
  - {up_to: EXCEPTING, then: NO_MORE, as: unknown}          # a dictation that breaks off at "apart from"
  - {up_to: AND_APPEARS, as: verb}                          # "the rib is not seen behind and appears destroyed"

# A clause has one of these roles only if the rule matches all of it. The longest match wins, and then the first.
# It `says` this of the findings that it names.
clauses:
  NOT_EXCLUDED_LINE: {role: not excluded, says: not excluded}
  ADVICE_CLAUSE: {role: recommendation}
  REFERRAL_CLAUSE: {role: referral, says: unobserved}
  NORMAL_CLAUSE: {role: normal, says: absent}
  DISCLAIMER_CLAUSE: {role: technique, says: unobserved}
  TECHNIQUE_CLAUSE: {role: technique}
  VARIANT_CLAUSE: {role: incidental}
  EFFACING_CLAUSE: {role: technique}
  HEADING_CLAUSE: {role: heading}

# A harmless clause that has all of one row's kinds takes a finding for granted, as "no new nodules" does. It is
# harmless only in a report that states one, or one of those that the row `needs`. One kind of `unless` lifts the row.
# A report that `clears` the lungs in plain words lifts the rows that say so.
presupposing:
  - {has: UNCHANGED, clears: true}
  - {has: STABLE, unless: NORMAL NEGATION, clears: true}
  - {has: LUNG STABLE, unless: NORMAL NEGATION}
  - {has: NEW LASTING}
  - {has: NARROWING LASTING}
  - {has: LARGER NEGATION, unless: BODY_PART}
  - {has: ALERT COMMUNICATION}
  - {has: JOINED, unless: OR}
  - {has: TREATMENT PREPOSITION COLON no}
  - {has: not a, unless: OBSERVED}
  - {has: NORMAL ARTEFACT PART, unless: NEGATION}
  - {has: EFFACING, needs: [lung opacity, consolidation, pneumonia, atelectasis, edema, pleural effusion, mass,
      enlarged cardiomediastinum, pectus deformity]}

groups:
  LINK: LINK COMMA BREAK COLON AND OR VERSUS WITH STOP CONCLUSION SUGGESTION
  BODY_PART: PART STRUCTURE
  BODY_WORD: PART STRUCTURE SIDE ATTRIBUTE SIZE POSITION NARROWING ORDINAL LEVEL visualized imaged included visible
    OTHER_SIDE partially assessed examined depicted shown overlying two aerated GAP
  WHOLE: NORMAL VERB NARROWING ARTICLE STUDY study radiograph radiographs film findings appearances
  SAYS: VERB OBSERVED can
  BONE: rib ribs clavicle clavicles scapula sternum spine ORDINAL LEVEL
  CHANGE: NEW LARGER SMALLER STABLE RESOLVED
  ILL: FINDING ABNORMAL MISPLACED GAP
  # What may stand before the head of a denied phrase, and what may in a list that no "or" closes.
  DENIED_WORD: FINDING ABNORMAL MISPLACED CARRIER PART STRUCTURE SIDE MODIFIER QUALIFIER TELLING NARROWING ATTRIBUTE
    SIZE DESCRIPTOR DESCRIPTION NEW LARGER OBSERVED COMPARISON PROCEDURE MEASUREMENT ORDINAL LEVEL GAP SYMPTOM
    suspect clear free positive flowing
  STUDY_WORD: TECHNIQUE COMPARISON LIMITATION NUMBER PROCEDURE POSITION ARTICLE PREPOSITION VERB OBSERVED SIDE AND
    COMMA COLON WITH STUDY GAP upper low image images it that one ones two three four five side only somewhat same grade
    organs adult child multiple several OBJECT overlying apical rib ribs unit size plate picture pictures take
    takes profile dorsal could can slight slightly mild mildly
  # These state no finding in any order, and those only tell of the study.
  CALM_WORD: PART OUTER ATTRIBUTE SIZE ARTICLE VERB NORMAL NARROWING STABLE GAP probably likely of near limit limits
    findings finding values preoperative
  SETTING_WORD: TECHNIQUE COMPARISON LIMITATION NUMBER PROCEDURE POSITION ARTICLE STUDY AND of was were two one
  PLACE_WORD: PART STRUCTURE SIDE ATTRIBUTE POSITION ARTICLE PREPOSITION TECHNIQUE COMPARISON visualized visible large
  # Between two of the first, the second tell of nothing but the study: "the film meets the usual criteria".
  ABOUT_STUDY: COMPARISON LIMITATION radiograph radiographs radiography radiogram film films image images view views
    examination exam study projection projections cxr technique position positioning quality criteria inspiration
    exposure penetration rotation artifact artifacts artefact artefacts motion report check dose plane planes
  HISTORY_WORD: REFERRAL SYMPTOM UNKNOWN TECHNIQUE PROCEDURE COMPARISON PREPOSITION ARTICLE NUMBER STUDY is was has
  CHANGE_NOUN: increase decrease change improvement worsening progression reduction enlargement growth regression
    development
  PAST: was were showed
  LUNG: lung lungs
  PLACE_ADJECTIVE: hilar perihilar mediastinal apical biapical basal basilar bibasal bibasilar pleural upper lower
  LINGULA: lingula lingular
  PERFORMED: performed obtained taken acquired done
  OPEN_WORD: UNKNOWN TECHNIQUE PREPOSITION ARTICLE NUMBER POSITION STUDY INABILITY is are was were has have could can
    one two little reduced high low off same usual
  FILM: radiograph radiographs radiography radiogram film films image images view views examination exam study
    projection projections cxr
  # The words that a finding's fields hold, or that do no harm beside even a lesser finding,
  READ: FINDING ANATOMY PART STRUCTURE SIDE SAME_SIDE OTHER_SIDE GREATER MODIFIER MEASUREMENT LEVEL ORDINAL NUMBER NEW
    LARGER SMALLER STABLE RESOLVED NO_CHANGE PERSISTENCE LINK COMMA BREAK COLON AND OR VERSUS WITH STOP CONCLUSION
    SUGGESTION VERB OBSERVED PREPOSITION ARTICLE REFERENCE CARRIER QUALIFIER DIRECTION NARROWING SIZE POSITION ATTRIBUTE
    COMPARISON EARLIER TECHNIQUE PROCEDURE DEVICE VARIANT YES EFFECT ASIDE NORMAL GREATEST GAP
    PARTITIVE
  # and those that do so only beside a significant one.
  READ_IF_SIGNIFICANT: DESCRIPTION TELLING
  SIGNIFICANT_ONLY: ORGAN INNER spiculated cavitating
  # What says nothing by itself, what may stand before a finding that is still to come, and what opens a statement.
  EMPTY: LINK COMMA BREAK COLON AND OR VERSUS WITH STOP CONCLUSION SUGGESTION VERB OBSERVED PREPOSITION ARTICLE
    REFERENCE DOUBT HEDGE GAP
  LEADING: ARTICLE SIDE SAME_SIDE OTHER_SIDE PART STRUCTURE MODIFIER QUALIFIER TELLING DESCRIPTION MEASUREMENT ORDINAL
    LEVEL NEW LARGER SMALLER STABLE GREATER DOUBT HEDGE is are in at on within
  LEAD_IN: LINK COMMA BREAK COLON AND OR VERSUS WITH STOP CONCLUSION SUGGESTION VERB ARTICLE OBSERVED
  # What follows one of these means something else without it.
  CIRCUMSTANTIAL: AFTER CONCEDING given despite
  # What is not understood may be grave if it has one of the first. Otherwise one of the second makes it a lesser matter.
  ALARMING: ABNORMAL MISPLACED DESCRIPTOR NEW LARGER MEASUREMENT EFFACING ORGAN INNER EXCEPTION
  CALMING: NORMAL STABLE NO_CHANGE TECHNIQUE LIMITATION UNSEEN COMMUNICATION REFERRAL SYMPTOM OBJECT VARIANT
  # What may date a measurement before it.
  WHEN: a the on NUMBER COMPARISON
  # What a restatement of advice, or of a finding with no name, must keep.
  ESSENTIAL: UNKNOWN ABNORMAL MISPLACED FINDING TEST MEASUREMENT NUMBER NEGATION ABSENCE CONDITION DESCRIPTOR OBJECT
    DEVICE

rules:
  # "the size and shape of the heart"
  BODY: [ARTICLE? BODY_WORD+ findings|image|images|picture?]
  BODY_OF: [BODY OF_BODY*]
  OF_BODY: [of BODY]
  BODIES: [BODY_OF, BODY_OF NEXT_BODY* COMMA? AND|OR BODY_OF AND_BODY*, AFRESH BODY_OF NEXT_BODY|AND_BODY+]
  NEXT_BODY: [COMMA BODY_OF]
  AND_BODY: [COMMA? AND of? BODY_OF]
  WHERE:
    - PREPOSITION+ BODIES OR_WHERE*
    - PREPOSITION STUDY_WORD* TECHNIQUE|STUDY|image|images|it|them
    - PREPOSITION STUDY_WORD* TECHNIQUE POSITION
    - SIDE|SAME_SIDE|OTHER_SIDE
  OR_WHERE: [COMMA? OR|AND PREPOSITION+ BODIES]
  # "The frontal view shows", "Lungs:"
  LEAD: [SAYS+, REFERRAL+, AFRESH ARTICLE? TECHNIQUE|LIMITATION+, STUDY_WORD+ VERB|OBSERVED|as, NARROWING, ARTICLE? TECHNIQUE+ of? ARTICLE? STUDY, in|on|at BODY_OF,
    LIMITATION BODY_WORD+ LIMITATION|TEST VERB]

  NORMAL_CLAUSE:
    - LEAD* IS_NORMAL INCLUDING? END
    - LEAD* DENIAL+ END
    - ARTICLE? TECHNIQUE+ DENIAL END
    - ARTICLE? BODY_WORD* UNKNOWN BODY_WORD+ VERB* NORMAL END
    - LEAD* CALM* NORMAL CALM* SAYS* DENIAL? END
    - NARROWING STOP nil|none END
    - pleura COLON nil|none END
    - LEAD* ARTICLE? BODY_WORD* MARKINGS SAYS|DEVICE|continuing* beyond|through|past it END
  # ANATOMY is NORMAL
  IS_NORMAL:
    - BODIES WHERE_IN? PREDICATE
    - BODIES VERB+ ARTICLE? NORMALS BODIES
    - ARTICLE? STABLE_AND? NORMALS BODIES NEXT_BODY|AND_BODY* OF_ASPECT* SAYS* EVERYWHERE? SAYS*
    - ARTICLE? NORMALS? STABLE ATTRIBUTE? of? ARTICLE? NORMAL|DIRECTION? ANATOMY+ ATTRIBUTE|SIZE* AND_BODY*
    - NORMALS OF_ASPECT* STUDY_WORD* findings? EVERYWHERE?
    - NOTHING SAYS* WHERE+
    - NOTHING SAYS|affecting* BODIES
    - NO_CHANGE in BODIES
    - NOTHING
    - nothing|NOTHING SAYS* TO_EXPLAIN
    - NORMALS ARTICLE? CARRIER of BODIES
    - ARTICLE? STUDY|study VERB* NORMALS
    - ARTICLE? picture|image|findings OF_BODY* AND_BODY* VERB* NORMALS
  CALM: [CALM_WORD, SIDE PART|OUTER, forming, in|at|for ARTICLE? SIZE|ATTRIBUTE|NORMAL, OF_STUDY, on side]
  WHERE_IN: [in ASPECTS, OF_STUDY, has|WITH ARTICLE? RATIO, INCLUDING COMMA, in ARTICLE? upper? abdomen]
  EVERYWHERE: [SIDE|throughout|OUTER, AND OUTER, in|throughout|to ARTICLE? SIDE? lungs|periphery|lung]
  OF_STUDY:
    - on|in|for|given SIDE? ARTICLE|TECHNIQUE|LIMITATION|AND* TECHNIQUE|LIMITATION POSITION?
    - in DEFINITE POSITION
  PREDICATE:
    - COLON|BREAK? SAYS|NARROWING|to|on|GAP* OF_ASPECT|ALSO_GOOD? GOOD GOOD_TOO* OF_ASPECT* EVERYWHERE? OF_STUDY?
    - COLON|BREAK? SAYS|NARROWING|to* DENIAL
  GOOD:
    - of|in|at|within|as|WITH|ATTRIBUTE? ARTICLE? NORMALS vascular? ASPECTS? SAYS*
    - can OBSERVED
    - WITH deep|NORMAL BODY
    - STABLE|UNCHANGED COMPARED?
    - of STABLE ASPECTS
    - of|WITH NORMALS ANATOMY
    - in|within ARTICLE? limits|middle|axis line?
    - at|in ARTICLE? upper|high limit|limits
    - of|in|at|WITH? ARTICLE? usual|typical|expected|customary ASPECTS?
    - not|neither SAYS* ABNORMAL|FINDING|LARGER|DESCRIPTOR|dense|conspicuous OR_ABNORMAL*
    - NO_CHANGE|SETTLED
    - taper|tapers NORMAL? PREPOSITION ARTICLE periphery
    - of|WITH? a? vascular ASPECTS|OF_ASPECT?
  ALSO_GOOD: [deep|narrow|visible AND|COMMA]
  GOOD_TOO: [OF_ASPECT* AND|COMMA|but+ SAYS* GOOD, AND ASPECTS]
  OR_ABNORMAL: [OR ABNORMAL|FINDING|LARGER|SMALLER|DESCRIPTOR+ ATTRIBUTE?]
  NORMALS: [NORMAL+ MORE_NORMAL*]
  STABLE_AND: [STABLE COMMA|AND]
  MORE_NORMAL: [AND|COMMA+ NORMAL+, AND|COMMA+ STABLE+ COMPARED?]
  OF_ASPECT: [in|of|for ASPECTS]
  ASPECTS: [ARTICLE? ATTRIBUTE|SIZE|POSITION|level+ MORE_ASPECTS*]
  MORE_ASPECTS: [AND|COMMA+ ATTRIBUTE|SIZE|POSITION|level+]
  COMPARED:
    - COMPARISON STUDY_WORD*
    - PREPOSITION|WITH STUDY_WORD* COMPARISON|TECHNIQUE|NUMBER|GAP STUDY_WORD*
    - from|since DEFINITE UNKNOWN PREPOSITION COMPARISON|NUMBER+

  # no FINDINGS
  DENIAL:
    - NEGATION DENIED SAYS* WHERE|WHEREABOUTS* SAYS* TO_EXPLAIN? DENIAL_END* INCLUDING?
    - LISTED SAYS|COLON|BREAK|QUESTIONABLE* ABSENCE|no|nil|never SAYS|CARRIER* WHERE*
    - LISTED SAYS|COLON|BREAK* NEGATION SAYS|CARRIER+ WHERE*
    - NARROWING|DEVICE|FINDING|AND|COMMA+ CARRIER? COLON ABSENCE|nil
    - NEGATION BODIES SAYS+ DENIED
    - none|neither of BODIES SAYS+ DENIED
    - NOT_SEEN LISTED WHERE*
    - NO_CHANGE INFERENCE LISTED SAYS* WHERE*
    - COMMA? nor SAYS* DENIED SAYS* WHERE*
    - NEGATION DENIED SAYS+ WHERE* to SUGGESTION|CONCLUSION LISTED
  WHEREABOUTS: [PREPOSITION|affecting|involving PLACE_WORD+ OR_PLACE*]
  OR_PLACE: [OR ARTICLE? BODY_WORD+]
  DENIAL_END: [SAYS|NEW|OUTER|defined|associated|suspected|suggested|within|it]
  INCLUDING: [COMMA? EXAMPLE|LIKEWISE in? BODIES ones?, COMMA BODIES included]
  TO_EXPLAIN:
    - to|that would? explain|account|explains|justify|contraindicate for? ARTICLE? PART|SIDE|persistent* SYMPTOM|CARRIER|REFERRAL|surgery+
    - for ARTICLE? chest? SYMPTOM+
  DENIED: [SAYS* SUSPECTED? LISTED CONCLUDING*, VERB* INFERENCE LISTED]
  NEGATED: [DENIED, INFERENCE, SAYS* CHANGE|MODIFIER|TELLING|NORMAL|ABSENCE+]
  INFERENCE: [SUGGESTION|CONCLUSION, to SUGGESTION|CONCLUSION]
  CONCLUDING: [SAYS* INFERENCE LISTED, COMMA to SUGGESTION LISTED, COMMA? EXAMPLE LISTED]
  # A list that "or" closes may hold anything. Any other ends before an item with a side, a grade or a verb of its own.
  LISTED:
    - ITEM NEXT_ITEM* OR_ITEM+
    - DENIED_WORD+ NEXT_WORD* OR_ITEM+
    - ITEM AND_ITEM?
    - ITEM PLAIN_ITEM PLAIN_ITEM+
    - ITEM LOOSE_COMMA FINDING END
  ITEM: [CARRIED? ARTICLE? DENIED_WORD|SHARED_WORD* HEAD CARRIER|TELLING|pattern? OF_ITEM? WHERE_ONLY*]
  HEAD:
    - ILL|CARRIER|appearance|appearances|crescent|crescents
    - DESCRIPTOR|ABNORMAL SHARED_WORD? BODY_PART|ATTRIBUTE+
    - UNKNOWN|TECHNIQUE|DEVICE|OTHER_SIDE+ DENIED_WORD* FINDING|ABNORMAL
    - UNKNOWN CARRIER of DENIED_WORD* FINDING|ABNORMAL
    - OTHER_SIDE CARRIER
  # A comma after anatomy may end the denial: "no enlarged nodes, cardiomegaly".
  SHARED_WORD:
    - SIDE|MODIFIER|QUALIFIER|TELLING|DESCRIPTION|NEW|LARGER OR|AND|COMMA
    - BODY_PART NEXT_BODY* COMMA? OR|AND
    - MODIFIER to
  CARRIED: [DENIED_WORD* CARRIER|zone|zones|imaging|layer|layers of|for]
  OF_ITEM:
    - of|for a|an? DENIED_WORD* ILL|type|character|nature|appearance|aspect|allure|significance|SIZE
    - WITH|of ACTIVITY
    - WITH DENIED_WORD* CARRIER of ILL
    - WITH|in a|an ABNORMAL character|phase
  WHERE_ONLY: [PREPOSITION BODY]
  NEXT_ITEM: [COMMA|AND ITEM]
  NEXT_WORD: [COMMA DENIED_WORD]
  OR_ITEM: [COMMA? OR|VERSUS NEGATION|of? ITEM, OR air|gas END, OR CARRIED? tension|UNKNOWN END]
  PLAIN_ITEM: [COMMA BARE END, COMMA? AND_ITEM]
  AND_ITEM: [AND of? BARE END, AND BARE are|were OBSERVED, AND BARE OBSERVED END]
  BARE: [CARRIED? PART|STRUCTURE|QUALIFIER|ABNORMAL|TELLING|focal|large|interstitial|displaced* ILL+ CARRIER?]

  # The reach of the other cues, and what may follow one that speaks of the finding before it.
  TRAILING: [SAYS|COMPARISON|CARRIER* PREPOSITION_ON? END]
  WAS_NOT: [was|were NEGATION|NOT_SEEN|absent, BREAK absent]
  BEFORE_NOW: [STUDY_WORD* COMPARISON STUDY_WORD* END, STUDY_WORD* NUMBER END]
  # A denial after a finding that has been stated speaks of another film or place.
  UNSEEN_THEN: [FINDING PLAIN* COMMA? NOT, FINDING ANY* that|which VERB NOT]
  NOT: [NOT_SEEN|absent|never|not|none]
  ON_EARLIER: [SAYS|COMPARISON* on|in|at|from BEFORE_NOW, SAYS|NUMBER|a* COMPARISON+ END]
  THERE_UNSEEN: [VERB|see|contains a|an? DENIED_WORD* FINDING PLAIN* COMMA? NOT_SEEN|absent|never]
  NO_OBJECT: [END, ELSEWHERE, SAYS]
  STATED_UNSEEN:
    - VERB|see|contains a|an? DENIED_WORD* FINDING PLAIN* COMMA? not
    - AFRESH|LINK a|an? NAMING_WORD* SIDE|AFFIRMING|MEASUREMENT NAMING_WORD* FINDING PLAIN* COMMA? NOT
    - FINDING PLAIN* VERB+ OBSERVED|NEW PLAIN* COMMA|but|AND+ VERB? NOT
    - FINDING ANY* that|which VERB NOT
  NAMING_WORD: [MODIFIER|MEASUREMENT|SIDE|BODY_PART|TELLING|DESCRIPTION|NEW]
  ELSEWHERE: [SAYS|COMPARISON* PREPOSITION|COMPARISON|NUMBER, SAYS* WITH|CONCLUSION]
  OPENING_NOT: [AFRESH|LINK|a not|never]
  ADJECTIVE: [COMPARISON|DESCRIPTION|UNKNOWN|insignificant|negligible|displaced|drained DENIED_WORD* FINDING]
  WITHOUT: [without]
  PRIOR_SHOWS: [ARTICLE? COMPARISON|TECHNIQUE+ VERB]
  NONE: [none|neither]
  HAVE_GONE: [of? DEFINITE? ITEM VERB+ RESOLVED]
  ATTACHING: [DEFINITE DENIED_WORD* FINDING PLAIN* WITH|CONCLUSION]
  THAT_HAS: [DEFINITE DENIED_WORD* FINDING VERB+ RESOLVED|ABSENCE]
  THERE_IS_PAUSE: [there VERB COMMA]
  IN_MAY: [in|of|since|from|last may]
  HAS_ADVANCED: [DISEASE PLAIN* VERB+ advanced]
  ONCE_DOUBTED: [HEDGE|DOUBT]
  NOW_SURE: [DENIED_WORD* FINDING PLAIN* VERB+ confirmed]
  UNSURE: [INABILITY|NEGATION to? SURE PLAIN|WITH* that? there? VERB* NEGATION|ABSENCE]
  HAS_NOT: [has|have not]
  DENYING: [no|neither]
  ITS_CAUSE: [DENIED_WORD* cause|source|explanation|etiology for|of ARTICLE? DENIED_WORD* FINDING]
  LIKELIER: [DOUBT|HEDGE|INFERENCE WORD* FINDING than, FINDING VERB? favored over]
  FAVORED: [PROBABLE WORD* FINDING over, favor|favors|favored|favoring to? INFERENCE? WORD* FINDING over]
  RIVAL: [ARTICLE? MODIFIER|TELLING|UNKNOWN* DISEASE]
  UNLIKELY: [unlikely]
  TO_MEAN: [to? INFERENCE, RIVAL]
  BOTH: [both]
  TWO_OTHERS: [DEFINITE? TECHNIQUE|COMPARISON, DEFINITE BODY_WORD+ AND]
  PART_AFTER: [FINDING ANY* on|from DEFINITE|COMPARISON* PART]
  A_FILM: [FILM]
  FILM_AFTER: [FINDING ANY* FILM of DEFINITE? SIDE? PART]
  JOINING: [AND]
  ONSET: [NEW|STABLE of, appearance of a|an, only? a|an MODIFIER* PROFORM|amount|trace PREPOSITION]
  REMOVAL_AND: [RESOLVED of? WORD+ AND]
  ANOTHER: [a|an, MODIFIER? NEW|residual]
  TAKEN_OUT_AND: [RESOLVED of? PLAIN* TREATMENT WORD* AND]
  A_DISEASE: [PLAIN* DISEASE]
  REMNANT: [EXCEPTION LEADING* component|remnant|residue|pocket|amount]
  ALIKE: [SIDE BODY_PART* COLON similar, AFRESH similar]
  THERE_TOO: [CARRIER|REFERENCE SAYS* in|on|at|within DEFINITE SIDE|OTHER_SIDE, findings|changes END]
  PERHAPS: [FINDING ANY* probably|presumably, FINDING ANY* COMMA likely|possibly]
  IN_A_PART: [in|within BODY END]
  AS_KNOWN: [CONCLUSION ARTICLE|COMPARISON|TECHNIQUE|clinical* HYPOTHETICAL]
  GOOD_AFTER: [AFRESH NORMAL post]
  DRAINING: [AFTER|needle|pleural PROCEDURE? aspiration]
  MEASURED_AT: [FINDING ANY* WITH MEASUREMENT of PART]
  HIDDEN_ONCE: [NOT_SEEN]
  IS_SEEN: [PREPOSITION PLAIN+ VERB+ OBSERVED|confirmed]
  ONCE_GONE: [previously RESOLVED|absent, previously|prior COLON MODIFIER]
  MORE: [VERB|AND|WITH|MODIFIER more]
  DISEASE_NEXT: [DISEASE|fluid|air|gas]
  WHOLLY: [complete|total]
  GONE: [COMPARISON? RESOLVED]
  DETAIL: [AFRESH MODIFIER|TELLING|DESCRIPTION|NEW|LARGER]
  DENIED_IN_FORM: [COLON no|none|absent END]
  DENIED_IN: [no DENIED_WORD* FINDING in|within]
  A_FINDING: [DEFINITE BODY_WORD+ FINDING]
  ENDING: [RESOLVED]
  ONWARD: [from ARTICLE|SIZE* MODIFIER|MEASUREMENT, on to]
  SIDED_VEIN: [AFRESH SIDE internal? ij|ijv|jugular|subclavian|femoral]
  LIES: [PREPOSITION|VERB|NORMAL]
  CALLED_NORMAL: [AFRESH|LINK|VERB NORMAL]
  PLACES_OF_ONE: [SIDE? PLACE_ADJECTIVE AND|COMMA+ BODY_WORD* FINDING]
  CONSIDERED: [PLANNED]
  FOR_THIS: [for DEFINITE DENIED_WORD* DISEASE]
  LIMITED_BY: [LIMITATION|UNSEEN by]
  SIZE_AND: [CHANGE in SIZE|ATTRIBUTE AND density|opacity, CHANGE in|AND density]
  EXCEPTING: [EXCEPTION]
  NO_MORE: [LINK* END]
  NO_ANSWER: [FINDING COLON 0|n]
  # Dictation may lack its full stops. A sentence ends with the first of these where the second follows.
  RUN_ON_END: [FINDING present?, AFTER WORD* TREATMENT PROCEDURE, FINDING SAYS* RESOLVED, not DESCRIPTOR]
  RUN_ON_START:
    - MODIFIER|MEASUREMENT* SIDE|AFFIRMING BODY_WORD|MODIFIER|TELLING* FINDING
    - DEFINITE BODY_WORD* FINDING|REFERENCE? VERB
    - BODY_WORD* FINDING SAYS* STABLE|LARGER|SMALLER END
    - DISEASE absent|present END
    - suspect
  AND_APPEARS: [AND appear|appears|appeared|seem|seems|look|looks]
  NO_NOUN: [VERB|OBSERVED, MODIFIER? CHANGE END|than, END]
  HAVE_CHANGED: [DEFINITE LISTED has|have LARGER|SMALLER|changed]
  CLAUSE_END: [END]
  PREPOSITION_ON: [PREPOSITION WORD*]
  STILL_THERE: [PREPOSITION? LISTED]
  REMOVED: [of? ITEM NEXT_REMOVED*]
  NEXT_REMOVED: [AND|OR of? ITEM END]
  DOUBTED:
    - SAYS|to* INFERENCE? a? SAYS|REFERENCE|COLON|of|for|from|by* DOUBTED_LIST CONCLUDING*
    - SAYS|to* INFERENCE PLAIN+
    - SAYS+ in|WITH LISTED
    - PLAIN|given+ COLON DOUBTED_LIST
    - ARTICLE PLAIN|FINDING+ INFERENCE|is LISTED
  OFFERED: [DOUBTED, COLON? ITEM NEXT_OFFER+]
  NEXT_OFFER: [COMMA|AND+ ITEM END]
  DOUBTED_LIST:
    - STABLE|SMALLER|PERSISTENCE* LISTED
    - ARTICLE? MODIFIER|TELLING|QUALIFIER|VARIANT|NORMAL|TECHNIQUE+ OR_ITEM*
  ASKED: [COLON? SAYS|DEFINITE* ASKED_WORD* MORE_ASKED*]
  ASKED_WORD: [NAMING, VERB no, PREPOSITION|HYPOTHETICAL|EXCLUSION DEFINITE, SAYS+ END]
  MORE_ASKED: [OR|AND|VERSUS DEFINITE? ASKED_WORD+, COMMA QUALIFIER|PART* FINDING|SYMPTOM|UNKNOWN+ END]

  # A later sentence takes a finding back only if it says nothing else,
  TAKEN_BACK: [but|however|COMMA|AND* THAT_ONE? since? RESOLVED|ABSENCE SAYS* SINCE? END]
  THAT_ONE: [it|they|this|these|that|both CARRIER? SAYS*, ARTICLE? SIDE PROFORM? SAYS*, but|AND|which SAYS+]
  SINCE: [since|compared|interval STUDY_WORD*, in ARTICLE interval]
  # and these say that what was just denied is on the other side, or is there after all.
  ON_OTHER_SIDE:
    - LINK* ARTICLE? SIDE PROFORM? SAYS* STABLE|PERSISTENCE|LARGER|SMALLER|OBSERVED STUDY_WORD* END
    - MODIFIER|PERSISTENCE PREPOSITION DEFINITE? SIDE END
    - SIDE COLON YES|MODIFIER|OBSERVED
  # These have a subject of their own, though it is no part: "improved aeration of the right base".
  OF_A_PART: [LEADING* aeration|inflation|expansion|ventilation, LEADING* ATTRIBUTE|SIZE of BODY]
  PREDICATE_ALONE: [VERB+ MODIFIER? CHANGE]
  SIDE_ALONE: [COLON? SIDE END]
  AFTER_ALL:
    - CONTRAST? it|they VERB+ OBSERVED|NEW WORD* END
    - CONTRAST? it|they VERB+ returned END
    - CONTRAST? there VERB END
    - CONTRAST it|they|one|some|two VERB+ OBSERVED WORD* END
    - CONTRAST it|they PERSISTENCE
    - CONTRAST VERB back END
  CONTRAST: [COMMA? but|though|although|however COMMA? STUDY_WORD*]

  # A finding's fields cannot restate a statement that has one of these, so an impression quotes it.
  TANGLED:
    - TANGLING|VARIANT|ARTEFACT|REFERRAL
    - NEW|LARGER ANY* SMALLER
    - SMALLER ANY* NEW|LARGER
    - NEW ANY* stable|unchanged
    - stable|unchanged ANY* NEW
    - CONCLUSION WORD* PROCEDURE
    - STABLE OR|to MODIFIER? LARGER|SMALLER
    - NEGATION STABLE
    - DEFINITE COMPARISON* HEDGE
    - CONCLUSION WORD* TECHNIQUE
    - PARTITIVE ANY* RESOLVED
    - PARTITIVE SIDE
    - ASIDE ANY* abuts|abutting|against
    - DOUBT|HEDGE by
    - occupies|occupying|fills|filling ANY* half|thirds|PARTITIVE
    - NUMBER AND MEASUREMENT
    - FINDING ANY* two|three|four|five
    - DISEASE around
    - DISEASE of PLAIN* TREATMENT|OBJECT|lead|leads|rod|screw|plate|wire
    - LIKEWISE
    - DOUBT|HEDGE STABLE|LARGER|SMALLER END|COMPARISON|PREPOSITION
    - LARGER to involve|include
    - MEASUREMENT below|beneath
    - displaced MEASUREMENT
    - MEASUREMENT from ANY* RELATION
    - DISEASE SAYS* behind|beneath|under
    - FINDING ANY* COMMA MODIFIER? CHANGE PREPOSITION DEFINITE left|right
    - WITH ARTICLE? CONTENTS PREPOSITION DEFINITE
    - PART metastasis|metastases|mets
    - osseous|bony|skeletal LASTING
    - upper|middle|lower lobectomy
    - opacity|density SAYS* over
    - TREATMENT ANY* PLAIN ANY* HEDGE
    - TREATMENT ANY* HEDGE ANY
    - DESCRIPTOR PLAIN* by PLAIN* DISEASE
    - pleural LASTING
    - DISEASE ANY* reaching|reaches|rising|rises|extends
    - SIDE AND FINDING
    - alveolar|airspace AND interstitial
    - interstitial AND alveolar|airspace
    - minimally|mildly|slightly displaced
    - left|right BODY_PART+ AND both|bilateral
    - GREATEST ANY* SIDE PART
    - COVER SAYS|DESCRIPTION* PREPOSITION+ DEFINITE WORD* FINDING
    - lucency|lucencies|density|densities SAYS|DESCRIPTION* RELATION
    - STRUCTURE AND STRUCTURE FINDING
    - BODY_PART AND SIDE BODY_PART FINDING
    - SIDE AND one|two|three SIDE
    - lung VERB collapsed
    - expected|revealing|unmasking
    - as has|have DEFINITE
    - PROCEDURE of DEFINITE WORD* FINDING
    - LINGULA ANY* right
    - right ANY* LINGULA
    - acute ANY* old|chronic
    - old ANY* acute
  # Nor can they with one of these, unless it was read as a change.
  COMPARING: [PAST ANY* COMPARISON, COMPARISON ANY* PAST, GREATER|since ARTICLE|PREPOSITION* COMPARISON,
    EARLIER MODIFIER]
  ANY: [WORD|LINK]

  NOT_EXCLUDED_LINE: [NOT_EXCLUDED WORD+ NEXT_WORDS* END]
  NEXT_WORDS: [COMMA WORD+]
  REFERRAL_CLAUSE:
    - REFERRAL+ COLON WORD|COMMA|AND|OR|WITH* END
    - AFRESH WORD WORD? FOLLOWING END
    - FOLLOWING FILM END
    - AFRESH screening|FOLLOWING FILM for HISTORY_WORD|YES+ END
    - AFRESH UNKNOWN+ pending END
    - STUDY_WORD* REFERRAL|SYMPTOM REFERRAL|SYMPTOM|STUDY_WORD* END
    - AFRESH HISTORY_WORD* REFERRAL|COMPLAINT HISTORY_WORD|COMPLAINT* QUESTION? END
    - SAYS|ARTICLE|PREPOSITION|COMPARISON* HYPOTHETICAL ASKED END
  QUESTION: [COMMA? query LISTED]
  COMPLAINT: [BODY_WORD|STABLE|MODIFIER|NEW|LARGER* SYMPTOM]
  TECHNIQUE_CLAUSE:
    - STUDY_WORD* TECHNIQUE|COMPARISON|LIMITATION|PROCEDURE STUDY_WORD* END
    - LEAD* STUDY_WORD* NEGATION STUDY_WORD|NARROWING|QUALIFIER* COMPARISON|ARTEFACT STUDY_WORD* END
    - COMPARISON+ COLON none|nil STUDY_WORD* END
    - STUDY_WORD* UNCHANGED STUDY_WORD|findings|normal* END
    - STUDY_WORD* picture|image|appearance|appearances|findings|status VERB? STABLE COMPARED? END
    - STUDY_WORD* STABLE ARTICLE? picture|appearance|appearances|findings|status COMPARED? END
    - BODIES SAYS* LIMITATION|shielded+ STUDY_WORD* END
    - TELLER* COMMUNICATION TOLD_TO* END
    - PLAIN+ was|were|has TOLD TOLD_TO* END
    - STUDY_WORD* PROCEDURE|STUDY|XRAY|radiograph|radiographs|views of|in|EXAMPLE|include|includes BODIES END
    - LEAD* ARTICLE? MARGINAL? BODY_WORD* MARGINAL OF_BODY* OF_STUDY? SAYS* UNSEEN|excluded STUDY_WORD|DEVICE* END
    - ARTICLE? LIMITATION|TECHNIQUE+ of? BODIES SAYS+ LIMITATION STUDY_WORD* END
    - SETTING_WORD* FILM SETTING_WORD* OF_PARTS? CIRCUMSTANCE* END
    - ARTICLE? BEFORE_STUDY* ABOUT_STUDY+ MORE_OF_STUDY* END
    - ARTICLE? TECHNIQUE|STUDY* FILM SAYS|could|not* PERFORMED OPEN_WORD|QUALIFIER|WITH|CONCLUSION|COMPARISON* END
    - AFRESH TECHNIQUE|AND|REFERRAL* BODY_WORD+ AND_BODY* COMMA? TECHNIQUE|AND* FILM|XRAY|teleradiograph SETTING_WORD* OF_PARTS? END
    - LEAD* BODIES SAYS|QUALIFIER* HIDDEN by ARTICLE? QUALIFIER|overlapping|overlying* COVER+ END
    - AFRESH STUDY END
    - AFRESH ARTICLE? BODY_WORD|TECHNIQUE|percutaneous+ PROCEDURE END
    - ARTICLE? OVERLAY+ VERB|projects|project|partly|partially* PREPOSITION|outside|superimposed+ BODIES OF_STUDY? END
    - NEGATION REFERRAL SAYS|STUDY_WORD|REFERRAL* END
    - AFRESH BODIES have GAP GAP END  # De-identification left nothing of what was said.
    - AFRESH STABLE COMPARED END
    - NEGATION NEW SAYS* END
    - SAYS* EFFECT STUDY_WORD* BODIES? END
    - STUDY_WORD* TECHNIQUE STUDY_WORD* EFFECT|distorts BODIES END
    - SAYS|ARTICLE|PREPOSITION|COMPARISON|NUMBER+ END
  BEFORE_STUDY: [UNKNOWN|TECHNIQUE|STUDY|NUMBER|one|two|high|low|soft|simple|urgent|off|asymmetric|reduced|insufficient]
  MORE_OF_STUDY: [OPEN_WORD|WITH|CONCLUSION|because* ABOUT_STUDY|NUMBER+]
  OF_PARTS: [of|for|EXAMPLE BODIES]
  # Where and why a film was taken, which no vocabulary can list: "after a fall on the stairs".
  CIRCUMSTANCE: [on|in|at|from|for|during|before|after|following OCCASION+]
  OCCASION: [SETTING_WORD|SYMPTOM|REFERRAL|UNKNOWN|trauma, COMPLAINT, acute REFERRAL|TECHNIQUE]
  TOLD_TO:
    - PREPOSITION|WITH ARTICLE? WORD WORD? WORD?
    - COMMA|ALERT|NUMBER|COMPARISON|COMMUNICATION
    - COMMA surgical|TECHNIQUE? UNKNOWN COMMA
    - AND COMMUNICATION ARTICLE? result|results|findings?
  EFFACING_CLAUSE:
    - LEAD* ARTICLE? QUALIFIER|TELLING|slight|mild* EFFACING of? BODIES END
    - BODIES SAYS+ QUALIFIER|TELLING* EFFACING END
  TELLER: [REFERENCE|SAYS|ARTICLE|ALERT|FINDING|SIDE|MODIFIER|PART|PREPOSITION|TECHNIQUE|result|results, dr WORD]
  DISCLAIMER_CLAUSE:
    - STUDY_WORD* ASSESSING|HYPOTHETICAL|LIMITED_FOR ASKED SAYS* LIMITATION|UNSEEN? STUDY_WORD* END
    - LISTED DISCLAIMER STUDY_WORD* END
    - ARTICLE? NORMAL TECHNIQUE|STUDY+ HEDGE LISTED END
  LIMITED_FOR: [LIMITATION STUDY_WORD* for|of]
  VARIANT_CLAUSE:
    - LEAD|SHOWN_BY* VARIANT_WORD* VARIANT+ SIDE|BONE* SAYS|STABLE|DESCRIPTION* WHERE|ON_A_VIEW|ON_THE_PATIENT* SAYS* AS_VARIANT? END
    - LEAD* VARIANT_WORD* OBJECT+ AND_OBJECT* SAYS|DESCRIPTION|ARTEFACT|superimposed* ON_THE_PATIENT? END
  VARIANT_WORD: [ARTICLE|symmetric|SIDE|QUALIFIER|STABLE|TECHNIQUE|AFFIRMING|OUTER|NORMAL|overlying|from]
  ON_A_VIEW: [placed? on|for ARTICLE repeat? FILM]
  SHOWN_BY: [BODIES VERB+]
  AS_VARIANT: [as? ARTICLE? QUALIFIER? VARIANT, a normal finding]
  AND_OBJECT: [AND VARIANT_WORD* OBJECT+]
  ON_THE_PATIENT:
    - PREPOSITION+ ARTICLE? SIDE|OUTER* SUPERFICIAL+
    - over|overlie|overlies|overlying ARTICLE? SIDE|OUTER* COVERED OF_SURFACE? AND_BEYOND?
    - add|adds density to BODY
    - cross|crosses ARTICLE? SIDE|OUTER* SUPERFICIAL|COVERED
  OF_SURFACE: [of ARTICLE SUPERFICIAL]
  AND_BEYOND: [AND SAYS|DEVICE* beyond|outside ARTICLE SUPERFICIAL]
  HEADING_CLAUSE: [AFRESH in|within ARTICLE chest|thorax END, HEADING_WORD+ HEADING_END,
    STUDY_WORD+ following? HEADING_END, AFRESH BODY_OF WITH]
  HEADING_WORD: [BODY_PART|SIDE|AND|OR|COMMA|NARROWING|DEVICE|CARRIER|SIZE]
  ADVICE_CLAUSE:
    - CONDITION WORD|AND|OR|COMMA* ADVICE|MODAL|TEST WORD|LINK* END
    - ADVISED_FIRST* WORD* ADVICE|PURPOSE ADVISED* END
    - AFRESH suggest ADVISED* END
    - WORD+ HEDGE by|WITH ARTICLE|TECHNIQUE* TEST WORD* END
    - LEAD* consider|suggest|suggested WORD* TEST ADVISED* END
    - ADVISED_FIRST* WORD* TEST AFTER_TEST* MODAL TECHNIQUE|OBSERVED|help|used|clarify|confirm?
      ADVISED_TOO? END
  AFTER_TEST: ["AND|OR|WITH? PLAIN|VERB"]
  ADVISED_FIRST: [PLAIN* TEST WITH? PLAIN* AND|OR|WITH, ARTICLE? TEST+ COMMA|after|following, AFRESH BODY NEXT_BODY* COMMA? AND]
  ADVISED: [WORD|EXAMPLE|AND|OR|WITH|COLON|BREAK|VERSUS|CONCLUSION|after|following|given|that|when, COMMA WORD]
  ADVISED_TOO: [PREPOSITION|HYPOTHETICAL|CONDITION|PURPOSE|help|clarify|confirm ADVISED*]

# Words that tell a hard wrap from the end of a statement.
lines:
  # No statement ends with these,
  unfinished: a an the no not nor or and of in on at to for from with without within by as than into over under above
    below between along near via is are was were be been has have had may might could can cannot should would which that
    but versus vs any both either neither its their this these there represent represents measuring measures
    approximately about including suggesting suggest suggests show shows demonstrate demonstrates likely possibly
    probably dr
  # seldom with these, or with a word that has one of the `adjective_endings`,
  adjectives: left right upper lower middle mid small large mild moderate severe acute new old definite significant
    tiny trace dense patchy diffuse subtle displaced sided obvious frank overt gross
  # and often with these, or with a name from the lexicon.
  final: seen noted identified present absent clear normal unremarkable intact stable unchanged enlarged sharp midline
    central limits size evident visible demonstrated visualized visualised position place situ resolved none nil yes
    negative wnl ok side bilaterally cm mm
  # No statement starts with these,
  continuing: or and nor of is are was were has have which that than but with without to from versus vs seen noted
    identified measuring include includes
  # and many start with these.
  opening: no there the normal heart lungs small large moderate mild new stable unchanged
  # A line with only one of these answers the line before.
  answers: no none nil yes absent present negative positive normal clear unremarkable intact enlarged
  # These two lists have a capital in the middle of a sentence.
  eponyms: kerley swan ganz dobhoff hickman broviac foley bochdalek morgagni hampton westermark ghon pancoast
    impella harrington nuss chilaiditi cobb
  names: port dr january february march april june july august september october november december
  adjective_endings: al ic ary ar ous ive able
